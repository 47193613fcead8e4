// Newton's method for the mode of l(f) - f^T K^-1 f / 2. It keeps a = K^-1 f
// beside f, and solves for their steps, so each step also corrects the rounding
// of the last.
#ifndef STAN_MATH_GPU_PROB_LAPLACE_MODE_HPP_
#define STAN_MATH_GPU_PROB_LAPLACE_MODE_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <cmath>
#include <limits>
#include <stdexcept>
#include <utility>

#include "stan/math/gpu/backend/portable/cholesky/copy_symmetric.hpp"
#include "stan/math/gpu/prob/laplace/likelihood.hpp"
#include "stan/math/gpu/prob/laplace/precision.hpp"

namespace stan::math::gpu {

/** When the search for a mode ends. */
struct laplace_settings {
  double tolerance = 1.49012e-8;    ///< of the last step's gain in log density
  int max_steps = 500;              ///< after which it is an error
  int max_line_search_steps = 100;  ///< for each of those; 0 takes full steps
};

namespace detail {

/** Laplace's approximation of a latent vector that is not empty. */
template <typename T>
struct laplace_fit {
  laplace_precision<T> precision;  ///< at the mode
  view<T> a;
  view<T> f;
  view<T> third;  ///< derivative of the likelihood
  double log_marginal;
  bool met_negative_curvature;  ///< which is an entry of W below 0, at any step
};

template <typename T>
class mode_search {
 public:
  /** K is square and not empty, and may be one triangle of a symmetric matrix.
   */
  mode_search(stream& on, latent_likelihood<T>& likelihood, const view<T>& K,
              const laplace_settings& settings)
      : on_(on),
        likelihood_(likelihood),
        settings_(settings),
        checks_(on, result_count),
        precision_(checked(K)),
        step_(zeros<T>(on, K.rows, 2)),
        residual_(zeros<T>(on, K.rows, 1)) {
    require_nonnegative("the tolerance", settings.tolerance);
    checks_.judge([this] {
      if (checks_.status().failed_pivot != 0) fail_indefinite();
    });
  }

  /** It starts from a `guess` at f if there is one, and else from 0. */
  laplace_fit<T> run(const view<T>& guess = {}) {
    here_.pair = zeros<T>(on_, step_.rows, 2);
    if (guess.empty() || !start_near(guess)) start_at_zero();
    double last_decrement = infinity;
    for (int count = 0; count < settings_.max_steps; ++count) {
      if (drift_ > drift_for_a_step) factor();
      map(on_, residual_, {"x0 - x1", here_.l.first(), here_.a()});
      solve_for_step();
      point next = trial(1);
      const double decrement = next.decrement,
                   allowed = 2 * (settings_.tolerance + here_.rounding);
      if (decrement < -allowed - 1) fail_indefinite();
      // The determinant has the error of W, which is the step's times the
      // drift's.
      const bool is_last =
          next.is_finite() && decrement <= allowed &&
          (next.change * (next.change + drift_) <= settings_.tolerance / 1000 ||
           decrement >= last_decrement / 2);
      last_decrement = decrement;
      move_to(is_last ? std::move(next) : line_search(std::move(next)));
      if (is_last) return finish();
    }
    fail<std::domain_error>("Newton's method has not found the mode in ",
                            settings_.max_steps, " steps");
  }

 private:
  static constexpr double epsilon = std::numeric_limits<T>::epsilon();
  static constexpr double infinity = std::numeric_limits<double>::infinity();

  // A factor serves until W has changed by these shares.
  static constexpr double drift_for_a_step = 3e-3;
  static constexpr double drift_for_the_result = 100 * epsilon;

  /** What a trial leaves for the host. */
  enum result {
    likelihood_at,
    prior_at,
    sizes_at,
    decrement_at,
    change_at,
    negatives_at,
    result_count
  };

  struct point {
    view<T> pair;
    likelihood_expansion<T> l = {};
    double objective = 0;
    double rounding = 0;   ///< of the objective
    double decrement = 0;  ///< of the step that led here: twice the gain that
                           ///< Newton's method expects of all of it
    double change =
        infinity;  ///< the largest of any entry of W on that step, as a share
    bool has_negative_curvature = false;

    view<T> a() const { return pair.col(0); }
    view<T> f() const { return pair.col(1); }
    bool is_finite() const { return detail::is_finite(objective); }
  };

  [[noreturn]] static void fail_indefinite() {
    fail<std::domain_error>(
        "K is not positive semidefinite, or Newton's method has met a "
        "curvature of the likelihood that is too large for the precision");
  }

  laplace_precision<T> checked(const view<T>& K) {
    const view<T> workspace = allocate_like(on_, K);
    copy_symmetric(on_, workspace, K, checks_.require_symmetric("K", K));
    if (K.is_full()) return {K, workspace};
    const view<T> whole = allocate_like(on_, K);
    map(on_, whole, {"i >= j ? x0 : x1", workspace, workspace.transpose()});
    return {whole, workspace};
  }

  void start_at_zero() {
    move_to(trial(0));
    if (here_.is_finite()) return;
    likelihood_.diagnose();
    fail<std::domain_error>(
        "the likelihood or a derivative is not finite at f = 0, where the "
        "search for the mode starts");
  }

  /** Takes Newton's step from a guess, whose own `a` is unknown. False if that
   * fails. */
  bool start_near(const view<T>& guess) {
    const likelihood_expansion<T> l = likelihood_.at(guess);
    deferred_checks<T> unused(on_);
    precision_.factor_magnitudes(on_, l.second(), unused.ignore_pivots());
    map(on_, residual_, {"x0 + fabs(x1) * x2", l.first(), l.second(), guess});
    solve_for_step();
    point first = trial(1);
    fill(on_, step_, 0);
    if (!first.is_finite()) return false;
    move_to(std::move(first));
    return true;
  }

  /** Far from a mode the precision may be indefinite. Then |W| gives a step
   * uphill. */
  void factor() {
    drift_ = 0;
    is_exact_ = !here_.has_negative_curvature;
    if (!is_exact_ &&
        (is_exact_ = precision_.factor_signed(on_, here_.l.second())))
      return;
    precision_.factor_magnitudes(on_, here_.l.second(),
                                 checks_.ignore_pivots());
  }

  void solve_for_step() {
    precision_.solve(on_, residual_, step_.col(0));
    gemv(on_, 1, precision_.K().transpose(), step_.col(0), 0, step_.col(1));
  }

  /** Waits for the point that is t steps on. */
  point trial(double t) {
    point p{allocate_like(on_, step_)};
    map(on_, p.pair, {"fma(s0, x1, x0)", here_.pair, step_, t});
    p.l = likelihood_.at(p.f());
    const view<T> second = p.l.second();
    const bool has_start = !here_.l.derivatives.empty();
    assign(on_, checks_.result(likelihood_at), p.l.value);
    sum_columns(on_, checks_.results().below(prior_at).top(3).transpose(),
                {"j == 0 ? (isfinite(x2 + x3) ? x0 * x1 / 2 : NAN) : j == 1 ? "
                 "fabs(x0 * x1) + s0 * fabs(x3) * x1 * x1 : x4 * x5",
                 p.a().repeat(3), p.f().repeat(3), p.l.first().repeat(3),
                 second.repeat(3), residual_.repeat(3), step_.col(1).repeat(3),
                 epsilon});
    // An entry of W below 1 / (n K(i, i)) hardly counts.
    reduce(
        on_, reduction::max, results::per_column,
        checks_.results().below(change_at).transpose(),
        {"j == 0 ? (x0 == x1 ? 0 : fabs(x0 - x1) / (fabs(x0) + fabs(x1) + 1 / "
         "(s0 * fabs(x2)))) : x0 > 0",
         second.repeat(2), (has_start ? here_.l.second() : second).repeat(2),
         precision_.K().diagonal().repeat(2), static_cast<double>(second.rows)},
        second.repeat(2).template as<void>());
    const T* found = checks_.wait();
    p.objective = double{found[likelihood_at]} - found[prior_at];
    p.rounding =
        16 * epsilon * (std::abs(found[likelihood_at]) + found[sizes_at]);
    p.decrement = found[decrement_at];
    if (has_start) p.change = found[change_at];
    p.has_negative_curvature = found[negatives_at] != 0;
    return p;
  }

  /** From the full step, it doubles or halves for as long as that gains. */
  point line_search(point best) {
    const auto gain = [&](const point& p) {
      return p.is_finite() ? p.objective - here_.objective : -infinity;
    };
    // While W hardly changes, its parabola is a better guide than a rounded
    // objective.
    const auto is_near = [&](const point& p) {
      return gain(p) > -1 && p.change < 0.1;
    };
    const auto is_uphill = [&](const point& p) {
      return is_near(p) || gain(p) >= -here_.rounding;
    };
    if (is_near(best) && is_exact_) return best;
    const double ratio = gain(best) > best.decrement / 2 ? 2 : 0.5;
    double t = 1;
    for (int count = 0; count < settings_.max_line_search_steps; ++count) {
      point next = trial(t *= ratio);
      if (is_uphill(best) && gain(next) <= gain(best) + here_.rounding) break;
      best = std::move(next);
    }
    if (is_uphill(best) ||
        (settings_.max_line_search_steps == 0 && best.is_finite()))
      return best;
    fail<std::domain_error>(
        "Newton's method has found no step towards the mode");
  }

  void move_to(point p) {
    drift_ += p.change;
    met_negative_curvature_ |= p.has_negative_curvature;
    here_ = std::move(p);
  }

  laplace_fit<T> finish() {
    if (drift_ > drift_for_the_result) factor();
    if (!is_exact_)
      fail<std::domain_error>(
          "Newton's method has stopped at a saddle point, and not at a mode. "
          "The likelihood is too far from log-concave for Laplace's "
          "approximation");
    precision_.half_log_determinant(on_, checks_.result(0));
    return {precision_,
            here_.a(),
            here_.f(),
            here_.l.third(),
            here_.objective - checks_.wait()[0],
            met_negative_curvature_};
  }

  stream& on_;
  latent_likelihood<T>& likelihood_;
  laplace_settings settings_;
  deferred_checks<T> checks_;
  laplace_precision<T> precision_;
  view<T> step_;      ///< in a and in f
  view<T> residual_;  ///< l' - a, which is 0 at the mode
  point here_ = {};
  double drift_ = infinity;  ///< of W, since the last factor
  bool is_exact_ = true;     ///< whether that was for W, and not for |W|
  bool met_negative_curvature_ = false;
};

inline constexpr const char* laplace_advice =
    "Laplace's approximation takes about five n x n matrices: use fewer latent "
    "values, which observations may share through an index_gpu";

}  // namespace detail
}  // namespace stan::math::gpu

namespace stan::math {
using gpu::laplace_settings;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_LAPLACE_MODE_HPP_
