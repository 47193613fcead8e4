#ifndef STAN_MATH_GPU_FUN_LLT_GPU_HPP_
#define STAN_MATH_GPU_FUN_LLT_GPU_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <cstdint>

#include "stan/math/gpu/fun/cholesky.hpp"
#include "stan/math/gpu/fun/condition.hpp"
#include "stan/math/gpu/fun/reductions.hpp"

namespace stan::math::gpu {

/**
 * A = L L^T, factored once for many solves, like Eigen's LLT.
 * `llt_gpu f(A)` takes its precision from A.
 */
template <typename T = double>
class llt_gpu {
 public:
  /** Factors A, and throws as cholesky_decompose does. */
  explicit llt_gpu(const view_gpu<T>& A) {
    const detail::operation op("llt_gpu");
    L_ = cholesky_decompose(A);
  }

  /** The order of A. */
  std::int64_t rows() const { return L_.rows(); }
  /** The order of A. */
  std::int64_t cols() const { return L_.cols(); }

  /** The factor L. */
  view_gpu<T> matrixL() const {
    return L_.template triangular<TriangularViewGPU::Lower>();
  }
  /** The factor L^T. */
  view_gpu<T> matrixU() const { return matrixL().transpose(); }

  /** A^-1 B. It does not wait for the device. */
  basic_matrix_gpu<T> solve(const view_gpu<T>& B) const {
    const detail::device_operation op("llt_gpu::solve", L_, B);
    detail::require_multipliable("A", L_, "B", B);
    if (B.size() == 0) return B;
    const auto X = clone(op.on(), detail::view_of(B));
    potrs(op.on(), detail::view_of(L_), X);
    return detail::adopt(X);
  }

  /** A^-1. */
  basic_matrix_gpu<T> inverse() const {
    const detail::device_operation op("llt_gpu::inverse", L_);
    if (rows() == 0) return {};
    const auto C = allocate_like(op.on(), detail::view_of(L_));
    potri(op.on(), detail::view_of(L_), C);
    return detail::adopt(C);
  }

  /** log det A. */
  T log_determinant() const {
    return 2 * detail::total("llt_gpu::log_determinant", "log(fabs(x0))",
                             detail::view_of(L_).diagonal());
  }

  /**
   * An estimate of 1 / (||A|| ||A^-1||) in the 1-norm, by LAPACK's method, in
   * O(n^2). A solve may lose as many digits as it has zeros after the point.
   */
  T rcond() const {
    using column = detail::view<T>;
    const detail::device_operation op("llt_gpu::rcond", L_);
    if (rows() == 0) return 1;
    detail::stream& on = op.on();
    const column L = detail::view_of(L_).lower();
    const auto times = [&](const column& x) {
      return product(on, L, product(on, L.transpose(), x));
    };
    const auto solve = [&](const column& x) {
      potrs(on, L, x);
      return x;
    };
    return reciprocal_condition(on, rows(), largest_magnitude(on, L.diagonal()),
                                times, times, solve, solve);
  }

 private:
  basic_matrix_gpu<T> L_;
};

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::llt_gpu;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_FUN_LLT_GPU_HPP_
