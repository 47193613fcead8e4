// Stan's laplace_marginal and laplace_latent_rng, in all their forms.
#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "stan/math/gpu/cmdstan/compiled/plan_run.hpp"
#include "stan/math/gpu/cmdstan/compiled/require.hpp"
#include "stan/math/gpu/cmdstan/compiled/tracer.hpp"
#include "stan/math/gpu/prob/laplace/laplace_gpu.hpp"

namespace stan::math::gpu::detail::resident {

namespace {

class traced_likelihood : public latent_likelihood<double> {
 public:
  traced_likelihood(const likelihood_plans& plans, references given)
      : plans_(plans) {
    for (const capture& c : plans.captures)
      require(add_input(inputs_, given.begin()[c.reference], c));
    constants_ = inputs_;
    for (auto& [table, x] : constants_) {
      x.nodes = nullptr;
      if (x.on_device) x.on_device->adj = nullptr;
    }
  }

  likelihood_expansion<double> at(const view<double>& f) override {
    constants_[plans_.f] = as_input(f);
    last_ = std::make_shared<plan_run>(plans_.expansion, constants_);
    const view<double> all = view_of(last_->output(3 * f.rows + 1, 1).value);
    return {all.below(3 * f.rows), all.reshaped(f.rows, 3)};
  }

  bool has_parameters() const override { return plans_.weighted != nullptr; }

  graph::node weighted(const view<double>& f, const view<double>& u,
                       const view<double>& v) override {
    inputs_[plans_.f] = as_input(f);
    inputs_[plans_.u] = as_input(u);
    inputs_[plans_.v] = as_input(v);
    const std::optional<scalar> sum =
        std::make_shared<plan_run>(plans_.weighted, inputs_)->sum();
    require(sum.has_value());
    return from_stan(sum.value_or(0.0)).root();
  }

 private:
  static plan_input as_input(const view<double>& x) {
    return {0, nullptr, nullptr, variable{entries(x)}};
  }

  const likelihood_plans& plans_;
  plan_inputs inputs_;
  plan_inputs constants_;           ///< the same values
  std::shared_ptr<plan_run> last_;  ///< whose upload may be under way
};

/** The mode plus L z, for standard normal z in Stan's order. */
variable latent_draw(stream& on, const laplace_fit<double>& fit,
                     const argument& generator) {
  const matrix_gpu L =
      gpu::cholesky_decompose(entries(posterior_covariance(on, fit.precision)));
  column_major<double> z(L.rows(), 1);
  std::generate_n(z.data(), z.size(), generator.draw);
  return {entries(fit.f) + L * matrix_gpu(z)};
}

}  // namespace

outcome latent_model::operator()(const arguments& a) const {
  const index n = a[0].rows;
  tracer* const traces = model_state::evaluation::traces();
  // Stan takes about as long as sixteen n^3 flops, with or without a gradient.
  const double flops = 16 * cube(n) / (a.any_var() ? 3 : 1);
  if (traces == nullptr || controls.block_size != 1 || a[0].cols != n ||
      !a.suit_device(1, 1, flops, 60))
    return {};
  const likelihood_plans* const plans =
      traces->likelihoods.plans_for(*this, narrow(n));
  if (plans == nullptr) return {};
  const std::optional<Eigen::VectorXd>& guess = controls.guess;
  require(controls.solver >= 1 && controls.solver <= 3 &&
          (!guess || (guess->size() == n && guess->allFinite())));

  const variable K = a[0].on_device();
  const device_operation op("laplace_marginal", K.value);
  const memory_advice advice(laplace_advice);
  traced_likelihood l(*plans, given);
  const laplace_fit<double> fit =
      mode_search<double>(op.on(), l, full(op.on(), view_of(K.value)),
                          {controls.tolerance, controls.max_steps,
                           controls.max_line_search_steps})
          .run(guess && !guess->isZero(0) ? view_of(matrix_gpu(*guess))
                                          : view<double>());
  // Stan's first solver is for log-concave likelihoods alone.
  require(!fit.met_negative_curvature || controls.solver != 1 ||
          controls.may_change_solver);
  if (a.size() > 1) return latent_draw(op.on(), fit, a[1]);
  return ad::laplace_marginal<double>(op.on(), fit, l, K);
}

}  // namespace stan::math::gpu::detail::resident

#endif  // STAN_MATH_GPU_IN_STAN
