#ifndef STAN_MATH_GPU_FUN_DECOMPOSITIONS_QR_GPU_HPP_
#define STAN_MATH_GPU_FUN_DECOMPOSITIONS_QR_GPU_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <limits>
#include <memory>

#include "stan/math/gpu/err/deferred_checks.hpp"
#include "stan/math/gpu/lapack/headroom.hpp"
#include "stan/math/gpu/lapack/qr/geqrf.hpp"
#include "stan/math/gpu/lapack/trtri.hpp"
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
    const auto largest = column_magnitudes(on, entries);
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
    detail::stream& on = op.on();
    return adopt(
        with_headroom(on, detail::view_of(B), [&](const detail::view<T>& b) {
          auto C = detail::allocate<T>(on, rows_, b.cols);
          assign(on, C.top(b.rows), b);
          fill(on, C.below(b.rows), 0);
          if (order() > 0) apply_q(on, f_, C);
          return C;
        }));
  }

  /** Q^T B for the square Q. The rows past min(rows, cols) hold B's residual.
   */
  basic_matrix_gpu<T> apply_Qt(const view_gpu<T>& B) const {
    const detail::device_operation op("qr_gpu::apply_Qt", f_.V, f_.triangles,
                                      f_.signs, B);
    require_height(B);
    if (order() == 0 || B.size() == 0) return B;
    return adopt(with_headroom(op.on(), detail::view_of(B),
                               [&](const detail::view<T>& C) {
                                 apply_q_transposed(op.on(), f_, C);
                                 return C;
                               }));
  }

  /**
   * The X that minimises ||A X - B||.
   * @throw std::invalid_argument if A has more columns than rows
   * @throw std::domain_error if a column of A depends on the earlier ones
   */
  basic_matrix_gpu<T> solve(const view_gpu<T>& B) const {
    const detail::device_operation op("qr_gpu::solve", f_.V, f_.triangles,
                                      f_.signs, f_.R, B);
    detail::require_tall("A", *this);
    require_height(B);
    require_independent_columns(op, *this);
    if (cols_ == 0 || B.cols() == 0) return {cols_, B.cols()};
    detail::stream& on = op.on();
    return adopt(
        with_headroom(on, detail::view_of(B), [&](const detail::view<T>& C) {
          apply_q_transposed(on, f_, C);
          auto X = clone(on, C.top(cols_));
          trsm(on, upper_triangle(f_.R), X);
          return X;
        }));
  }

  /// @cond
  /** Of the first min(rows, cols), as require_independent has it. */
  friend void require_independent_columns(const detail::device_operation& op,
                                          const qr_gpu& f) {
    const detail::index n = f.order();
    if (n == 0 || f.is_independent_->load()) return;
    detail::stream& on = op.on();
    op.reads(f.f_.R);
    const detail::view<T> R = clone(on, f.f_.R.left(n)),
                          squares = detail::allocate<T>(on, 1, n);
    const auto by_column = [&](const detail::view<T>& row) {
      return row.transpose().repeat(n).transpose();
    };
    map(on, R,
        {"x0 == 0 ? 0 : x0 / x1", R, by_column(column_magnitudes(on, R))});
    sum_columns(on, squares, {"x0 * x0", R});
    map(on, R, {"x0 == 0 ? 0 : x0 / sqrt(x1)", R, by_column(squares)});
    // Column j of the inverse comes from the first j columns alone.
    sum_columns(on, squares,
                {"x0 * x0",
                 trtri(on, lower_triangle(R.transpose())).transpose().upper()});
    detail::require_independent(download(on, squares));
    *f.is_independent_ = true;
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
  /** Set once the columns have passed their check, which takes n^3 / 3
   * operations. */
  std::shared_ptr<std::atomic<bool>> is_independent_ =
      std::make_shared<std::atomic<bool>>(false);
};

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::qr_gpu;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_FUN_DECOMPOSITIONS_QR_GPU_HPP_
