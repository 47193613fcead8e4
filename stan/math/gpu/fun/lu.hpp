// The LU factorisation with its checks, for the functions of general matrices.
#ifndef STAN_MATH_GPU_FUN_LU_HPP_
#define STAN_MATH_GPU_FUN_LU_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include "stan/math/gpu/err/deferred_checks.hpp"
#include "stan/math/gpu/lapack/getrs.hpp"

namespace stan::math::gpu::detail {

/** Powers of two by which rows are multiplied; none for a matrix of usual size.
 */
template <typename T>
using row_scales = std::optional<view<T>>;

/** Gives C = diag(d) A. */
template <typename T>
view<T> scale_rows(stream& on, const view<T>& C, const row_scales<T>& d,
                   const view<T>& A) {
  d ? map(on, C, {"x0 * x1", A, d->repeat(A.cols)}) : assign(on, C, A);
  return C;
}

/** diag(d) B, which may be B itself. */
template <typename T>
view<T> scaled_rows(stream& on, const row_scales<T>& d, const view<T>& B) {
  return d ? scale_rows(on, allocate_like(on, B), d, B) : B;
}

/** The factors of diag(d) A, in fresh memory. */
template <typename T>
lu_factors<T> scaled_lu(stream& on, const row_scales<T>& d, const view<T>& A,
                        pivot_status pivots) {
  return getrf(on, scale_rows(on, allocate_for_lu(on, A), d, A), pivots);
}

/**
 * Gives `use(d)`, which factors diag(d) A. That is A itself, unless its
 * elimination overflows; then the largest rows are scaled down, and it is done
 * again.
 */
template <typename T, typename Use>
auto without_overflow(stream& on, const view<T>& A, Use use) {
  try {
    return use(row_scales<T>());
  } catch (const elimination_overflow&) {
    const view<T> d = allocate_like(on, A.col(0));
    reduce(on, reduction::max, results::per_column, d.transpose(),
           {"fabs(x0)", A.transpose()}, A.transpose().template as<void>());
    map(on, d, {"x0 > s0 ? ldexp(s0, -ilogb(x0)) : 1", d, largest_row<T>});
    return use(row_scales<T>(d));
  }
}

/** Enqueues the factors of diag(d) A. A pivot of exactly zero is an error. */
template <typename T>
lu_factors<T> lu(deferred_checks<T>& checks, const view<T>& A,
                 const row_scales<T>& d = {}) {
  return scaled_lu(checks.on(), d, A, checks.require_nonsingular("A", A));
}

/** The same, where a pivot that rounding could have made of zero is an error
 * too. */
template <typename T>
lu_factors<T> regular_lu(deferred_checks<T>& checks, const view<T>& A,
                         const row_scales<T>& d) {
  lu_factors<T> f = lu(checks, A, d);
  checks.require_clear_lu_pivots("A", f.packed);
  return f;
}

/** sign * mantissa * 2^exponent, which cannot overflow on the way. */
struct scaled_product {
  double mantissa = 1;
  std::int64_t exponent = 0;

  void times(double factor) {
    int power = 0;
    int carry = 0;
    mantissa = std::frexp(mantissa * std::frexp(factor, &power), &carry);
    exponent += power + carry;
  }
  double value() const {
    return std::ldexp(mantissa, static_cast<int>(std::clamp<std::int64_t>(
                                    exponent, -9999, 9999)));
  }
  int sign() const { return mantissa > 0 ? 1 : mantissa < 0 ? -1 : 0; }

  double log_abs() const {
    return std::log(std::abs(mantissa)) +
           static_cast<double>(exponent) * std::log(2.0);
  }
};

/** Waits for the determinant. `checks` has space for order + 1 results. */
template <typename T>
scaled_product await_determinant(deferred_checks<T>& checks,
                                 const lu_factors<T>& f) {
  const index n = f.order();
  assign(checks.on(), checks.results().top(n), f.packed.diagonal());
  sum_entries(checks.on(), checks.result(n),
              {"x0 != 0 ? (real)1 : 0", f.swaps});
  const T* results = checks.wait();
  scaled_product det;
  for (index i = 0; i < n; ++i) {
    if (!is_finite(results[i])) fail_overflow("A", i, n);
    det.times(results[i]);
  }
  if (static_cast<index>(results[n]) % 2 == 1 && det.mantissa != 0)
    det.times(-1);
  return det;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_FUN_LU_HPP_
