// Turns a covariance function into kernels. Only its structure goes into the
// source, so new parameter values compile nothing.
#ifndef STAN_MATH_GPU_PROB_COVARIANCE_KERNEL_HPP_
#define STAN_MATH_GPU_PROB_COVARIANCE_KERNEL_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cstddef>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "stan/math/gpu/blas/reduce.hpp"
#include "stan/math/gpu/blas/set_values.hpp"
#include "stan/math/gpu/prob/cov.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* covariance_terms_source =
#include "stan/math/gpu/kernels/covariance_terms.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* covariance_source =
#include "stan/math/gpu/kernels/covariance.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* gp_gradient_source =
#include "stan/math/gpu/kernels/gp_gradient.cl"
    ;  // NOLINT(whitespace/semicolon)

/** The body of k() in covariance_terms.cl for `steps`, on one line. */
inline std::string covariance_code(const std::vector<covariance_step>& steps) {
  struct operand {
    std::string value;
    int first;  ///< of its parameters
  };
  std::vector<operand> stack;
  std::string code;
  int used = 0;
  for (std::size_t s = 0; s < steps.size(); ++s) {
    const covariance_step& step = steps[s];
    operand made{text("v", s), used};
    code += text("const real ", made.value, " = ");
    if (step.parameters > 0) {
      code += text(std::string(step.name), "(q, p + ", used, ", d + ", used,
                   ", ", step.parameters - 1, "); ");
      used += step.parameters;
    } else {
      const operand& u = stack[stack.size() - 2];
      const operand& v = stack.back();
      code += step.name == "+"
                  ? text(u.value, " + ", v.value, "; ")
                  : text("times(", u.value, ", ", v.value, ", d + ", u.first,
                         ", ", v.first - u.first, ", ", used - u.first, "); ");
      made.first = u.first;
      stack.resize(stack.size() - 2);
    }
    stack.push_back(std::move(made));
  }
  return code + "return " + stack.back().value + ";";
}

/** Throws unless each length scale vector has one entry for each dimension. */
inline void require_dimensions(const cov::function& k, index dimensions) {
  for (const covariance_step& step : formula_of(k).steps) {
    if (step.scales > 0 && step.scales != dimensions) {
      fail<std::invalid_argument>(std::string(step.name), " has ", step.scales,
                                  " length scales, but X has ", dimensions,
                                  " columns");
    }
  }
}

/** A covariance function whose parameters are on a device. */
template <typename T>
class device_covariance {
 public:
  device_covariance(device* on, const cov::function& k)
      : parameters_(send_values<T>(on, formula_of(k).parameters)),
        on_(parameters_.owner()),
        code_(covariance_code(formula_of(k).steps)) {}

  /** K = k(X, Y) + noise I, for a full or lower K and full X and Y. */
  void evaluate(const view<T>& K, const view<T>& X, const view<T>& Y,
                T noise = 0) const {
    run(K, X, Y, noise, 0);
  }

  /** The column v(i) = k(X(i, :), X(i, :)). */
  void variances(const view<T>& v, const view<T>& X) const {
    run(v, X, X, 0, 1);
  }

  /** The column of derivatives that gp_gradient.cl describes. */
  void gp_gradient(const view<T>& gradient, const view<T>& W, const view<T>& a,
                   const view<T>& X, T sigma) const {
    const index groups =
        (std::min)(static_cast<index>(on_->info.compute_units) * 8, tiles(W));
    const view<T> sums = allocate<T>(on_, groups, gradient.rows);
    launch(on_, kernel_for("gp_gradient", gp_gradient_source), groups, sums, W,
           a, X, parameters(), sigma);
    sum_columns(gradient.transpose(), "a", sums);
  }

 private:
  static constexpr int tile_m = 256;
  static constexpr int tile_n = 8;

  static index tiles(const view<T>& K) {
    return ceil_div(K.rows, tile_m) * ceil_div(K.cols, tile_n);
  }
  cl_mem parameters() const { return parameters_.memory->buffer()(); }

  kernel* kernel_for(const char* name, const char* source) const {
    return portable_kernel(
        on_, recipe::of<T>(name, {covariance_terms_source, source},
                           on_->shapes.group)
                 .define("STATEMENTS", code_)
                 .define("PARAMETERS", static_cast<int>(parameters_.rows))
                 .define("TILE_M", tile_m)
                 .define("TILE_N", tile_n));
  }

  void run(const view<T>& K, const view<T>& X, const view<T>& Y, T noise,
           int paired) const {
    launch(on_, kernel_for("covariance", covariance_source), tiles(K), K, X, Y,
           parameters(), noise, paired);
  }

  view<T> parameters_;
  device* on_;
  std::string code_;
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_COVARIANCE_KERNEL_HPP_
