#ifndef STAN_MATH_GPU_PROB_COVARIANCE_DEVICE_COVARIANCE_HPP_
#define STAN_MATH_GPU_PROB_COVARIANCE_DEVICE_COVARIANCE_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <utility>
#include <vector>

#include "stan/math/gpu/backend/portable/gemm/plan.hpp"
#include "stan/math/gpu/backend/portable/set_values.hpp"
#include "stan/math/gpu/expr/reduce.hpp"
#include "stan/math/gpu/prob/covariance/program.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* difference_source =
#include "stan/math/gpu/prob/covariance/difference.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* terms_source =
#include "stan/math/gpu/prob/covariance/terms.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* evaluate_source =
#include "stan/math/gpu/prob/covariance/evaluate.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* gradient_source =
#include "stan/math/gpu/prob/covariance/gradient.cl"
    ;  // NOLINT(whitespace/semicolon)

/** A = A 2^exponent. */
template <typename T>
void rescale(stream& on, const view<T>& A, int exponent) {
  if (exponent != 0) map(on, A, {"ldexp(x0, (int)s0)", A, exponent});
}

/** What gradient.cl multiplies the derivatives by; the numbers are its own. */
enum class weighting { general, symmetric, likelihood };

template <typename T>
struct covariance_weights {
  weighting kind;
  view<T> W;
  view<T> a = {};  ///< for the likelihood, as is sigma
  T sigma = 0;
};

/** The noise on a covariance matrix's diagonal. */
template <typename T>
struct noise_variance {
  T common = 0;
  view<T> each = {};  ///< a column that is added too, if any
};

/**
 * A covariance function whose parameters are on a device, for full matrices of
 * points. It works out k / 4^unit(), and derivatives by the parameters in their
 * units.
 */
template <typename T>
class device_covariance {
 public:
  device_covariance(stream& on, const covariance_formula& steps,
                    index dimensions, double sigma = 0)
      : on_(on),
        program_(covariance_compiler<T>::compile(steps, dimensions, sigma)),
        reals_(send_values<T>(on, program_.reals)),
        integers_(send_values<int>(on, program_.integers)),
        operations_(static_cast<double>(program_.terms.size()) *
                    (100 + 8 * static_cast<double>(dimensions))) {}

  stream& on() const { return on_; }
  const covariance_program& program() const { return program_; }
  int unit() const { return program_.unit; }
  /** Those for one pair of points, roughly. */
  double operations() const { return operations_; }

  /** The kernel `name`, whose sources may call k() of terms.cl. */
  kernel_spec spec(const char* name, std::vector<const char*> sources,
                   int group) const {
    sources.insert(sources.begin(), {view_source, carry_source,
                                     difference_source, terms_source});
    kernel_spec made = kernel_spec::of<T>(name, std::move(sources), group);
    made.define("STATEMENTS", program_.code)
        .define("PARAMETERS", program_.registers)
        .define("TERMS", static_cast<int>(program_.terms.size()));
    return made;
  }

  /** It reaches such a kernel as the two buffers of `tables`. */
  friend void add_argument(argument_list& list, const device_covariance& k) {
    list.add(k.reals_.buffer());
    list.add(k.integers_.buffer());
  }

  /** K = k(X, Y) + noise, for a full or lower K, whose diagonal also goes to
   * `diagonal`. */
  void evaluate(const view<T>& K, const view<T>& X, const view<T>& Y,
                const noise_variance<T>& noise = {},
                const view<T>& diagonal = {}) const {
    fill_with("COVARIANCES", K, X, Y, noise.each, diagonal, noise.common, 0);
  }

  /** The column v(i) = k(X(i, :), X(i, :)). */
  void variances(const view<T>& v, const view<T>& X) const {
    fill_with("VARIANCES", v, X, X, {}, {}, 0, 0);
  }

  /** M = W times the slope of a term, entry by entry. */
  void weighted_slopes(const view<T>& M, const view<T>& W, index term,
                       const view<T>& X, const view<T>& Y) const {
    fill_with("WEIGHTED_SLOPES", M, X, Y, W, {}, 0, narrow(term));
  }

  /** The column of sums that gradient.cl describes: for each register, then
   * sigma. */
  void weighted_derivatives(const view<T>& result,
                            const covariance_weights<T>& weights,
                            const view<T>& X, const view<T>& Y) const {
    const view<T>& W = weights.W;
    const device_info& info = on_.device().info;
    kernel& k =
        kernel_for(on_, tiled("covariance_gradient", gradient_source)
                            .define("WEIGHTS", static_cast<int>(weights.kind)));
    const index groups = (std::min)(8 * index{info.compute_units}, tiles(W));
    const double row_operations = operations_ * static_cast<double>(W.cols) / 2;
    const index strip = round_up(
        (std::min)(pieces_per_launch(info, row_operations), W.rows), tile_m);
    const view<T> sums =
        allocate<T>(on_, groups * ceil_div(W.rows, strip), result.rows);
    for (index top = 0; top < W.rows; top += strip) {
      launch(on_, k, groups, sums.below(top / strip * groups), X, Y, *this, W,
             weights.a, weights.sigma, narrow(top),
             narrow((std::min)(top + strip, W.rows)));
    }
    sum_columns(on_, result.transpose(), {"x0", sums});
  }

 private:
  static constexpr int tile_m = 256;
  static constexpr int tile_n = 8;

  static index tiles(const view<T>& K) {
    return ceil_div(K.rows, tile_m) * ceil_div(K.cols, tile_n);
  }

  kernel_spec tiled(const char* name, const char* source) const {
    return spec(name, {source}, on_.device().group)
        .define("TILE_M", tile_m)
        .define("TILE_N", tile_n);
  }

  void fill_with(const char* output, const view<T>& K, const view<T>& X,
                 const view<T>& Y, const view<T>& V, const view<T>& D, T noise,
                 int chosen) const {
    if (K.empty()) return;
    kernel& k = kernel_for(
        on_, tiled("covariance", evaluate_source).define("OUTPUT", output));
    const index at_once =
        pieces_per_launch(on_.device().info, operations_ * tile_m * tile_n);
    for (index first = 0; first < tiles(K); first += at_once) {
      launch(on_, k, (std::min)(at_once, tiles(K) - first), K, X, Y, *this, V,
             D, noise, chosen, narrow(first));
    }
  }

  stream& on_;
  covariance_program program_;
  view<T> reals_;
  view<int> integers_;
  double operations_;
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_COVARIANCE_DEVICE_COVARIANCE_HPP_
