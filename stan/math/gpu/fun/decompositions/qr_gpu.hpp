#ifndef STAN_MATH_GPU_FUN_DECOMPOSITIONS_QR_GPU_HPP_
#define STAN_MATH_GPU_FUN_DECOMPOSITIONS_QR_GPU_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "stan/math/gpu/err/deferred_checks.hpp"
#include "stan/math/gpu/fun/formulas/reductions.hpp"
#include "stan/math/gpu/lapack/qr/geqrf.hpp"
#include "stan/math/gpu/matrix/basic_matrix_gpu.hpp"

namespace stan::math::gpu {

/**
 * A = Q R by Householder reflections, for any shape and rank. R's diagonal is
 * not negative, as in Stan. `qr_gpu f(A)` takes its precision from A.
 */
template <typename T = double>
class qr_gpu {
 public:
  /** Factors A. @throw std::domain_error if A is not finite, or R overflows */
  explicit qr_gpu(const view_gpu<T>& A) : rows_(A.rows()), cols_(A.cols()) {
    const detail::device_operation op("qr_gpu", A);
    if (A.size() == 0) return;
    detail::stream& on = op.on();
    const detail::view<T>& entries = detail::view_of(A);
    const auto largest = detail::allocate<T>(on, 1, cols_);
    const detail::formula<T> sizes("fabs(x0)", entries);
    reduce(on, detail::reduction::max, detail::results::per_column, largest,
           sizes, domain_of(sizes));
    double size = 0;
    for (const T x : download(on, largest)) {
      if (!detail::is_finite(x)) diagnose_not_finite(on, "A", entries);
      size = (std::max<double>)(size, x);
    }
    f_ = geqrf(on, entries, largest);
    const bool may_overflow =
        size > (std::numeric_limits<T>::max)() / (2 * std::sqrt(rows_));
    if (may_overflow && !detail::is_finite(largest_magnitude(on, f_.R)))
      detail::fail_long_column();
  }

  /** The number of rows of A. */
  std::int64_t rows() const { return rows_; }
  /** The number of columns of A. */
  std::int64_t cols() const { return cols_; }

  /** The first min(rows, cols) columns of Q. */
  basic_matrix_gpu<T> matrixQ() const {
    const detail::device_operation op("qr_gpu::matrixQ", f_.V, f_.triangles,
                                      f_.signs);
    if (order() == 0) return {rows_, 0};
    return adopt(orgqr(op.on(), f_));
  }

  /** R, which is min(rows, cols) x cols and upper triangular. */
  view_gpu<T> matrixR() const {
    return detail::access::wrap<view_gpu<T>>(
        order() == 0 ? detail::empty_view<T>(0, cols_) : f_.R.upper());
  }

  /** Q B for the square Q; or for the thin one, if B has only as many rows as
   * that has columns. */
  basic_matrix_gpu<T> apply_Q(const view_gpu<T>& B) const {
    const detail::device_operation op("qr_gpu::apply_Q", f_.V, f_.triangles,
                                      f_.signs, B);
    if (B.rows() != order()) require_height(B);
    if (B.size() == 0) return {rows_, B.cols()};
    const auto C = detail::allocate<T>(op.on(), rows_, B.cols());
    assign(op.on(), C.top(B.rows()), detail::view_of(B));
    fill(op.on(), C.below(B.rows()), 0);
    if (order() > 0) apply_q(op.on(), f_, C);
    return adopt(C);
  }

  /** Q^T B for the square Q. The rows past min(rows, cols) hold B's residual.
   */
  basic_matrix_gpu<T> apply_Qt(const view_gpu<T>& B) const {
    const detail::device_operation op("qr_gpu::apply_Qt", f_.V, f_.triangles,
                                      f_.signs, B);
    require_height(B);
    basic_matrix_gpu<T> C = B;
    if (order() > 0 && B.size() > 0)
      apply_q_transposed(op.on(), f_, detail::view_of(C));
    return C;
  }

  /**
   * The X that minimises ||A X - B||.
   * @throw std::invalid_argument if A has more columns than rows
   * @throw std::domain_error if a column of A depends on the earlier ones
   */
  basic_matrix_gpu<T> solve(const view_gpu<T>& B) const {
    const detail::device_operation op("qr_gpu::solve", f_.R, B);
    detail::require_tall("A", *this);
    require_height(B);
    require_independent_columns(op, *this);
    if (cols_ == 0 || B.cols() == 0) return {cols_, B.cols()};
    basic_matrix_gpu<T> X = apply_Qt(B).block(0, 0, cols_, B.cols());
    trsm(op.on(), upper_triangle(f_.R), detail::view_of(X));
    return X;
  }

  /// @cond
  /** Of the first min(rows, cols): that no R(j, j) is within rounding of 0,
   * beside its column. */
  friend void require_independent_columns(const detail::device_operation& op,
                                          const qr_gpu& f) {
    const detail::index n = f.order();
    if (n == 0) return;
    const detail::view<T> R = f.f_.R.left(n),
                          ratios = detail::allocate<T>(op.on(), 1, n);
    op.reads(R);
    sum_columns(op.on(), ratios,
                {"(x0 / x1) * (x0 / x1)", R.upper(),
                 R.diagonal().repeat(n).transpose()});
    detail::require_independent(download(op.on(), ratios));
  }
  /// @endcond

 private:
  std::int64_t order() const { return (std::min)(rows_, cols_); }

  void require_height(const view_gpu<T>& B) const {
    detail::require_same_rows("A", *this, "B", B);
  }

  std::int64_t rows_;
  std::int64_t cols_;
  detail::qr_factors<T> f_;
};

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::qr_gpu;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_FUN_DECOMPOSITIONS_QR_GPU_HPP_
