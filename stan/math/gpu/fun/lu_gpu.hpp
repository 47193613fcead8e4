#ifndef STAN_MATH_GPU_FUN_LU_GPU_HPP_
#define STAN_MATH_GPU_FUN_LU_GPU_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <cstdint>

#include "stan/math/gpu/fun/general.hpp"
#include "stan/math/gpu/fun/reductions.hpp"

namespace stan::math::gpu {

/**
 * P A = L U, factored once for many solves, like Eigen's PartialPivLU.
 * `lu_gpu f(A)` takes its precision from A.
 */
template <typename T = double>
class lu_gpu {
 public:
  /** Factors A. @throw std::domain_error if it is singular or not finite */
  explicit lu_gpu(const view_gpu<T>& A) {
    const detail::device_operation op("lu_gpu", A);
    detail::require_square("A", A);
    if (A.size() == 0) return;
    detail::verdict<T> checks(op.on());
    all_ = detail::adopt(detail::lu(detail::view_of(A), &checks).all);
    checks.wait();
  }

  /** The order of A. */
  std::int64_t rows() const { return all_.rows(); }
  /** The order of A. */
  std::int64_t cols() const { return rows(); }

  /** U, and below it L without its unit diagonal. */
  view_gpu<T> matrixLU() const { return all_.block(0, 0, rows(), rows()); }

  /** The factor U. */
  view_gpu<T> matrixU() const {
    return matrixLU().template triangular<TriangularViewGPU::Upper>();
  }

  /** The factor L, as a new matrix. */
  basic_matrix_gpu<T> matrixL() const {
    const detail::operation op("lu_gpu::matrixL");
    const auto L = detail::clone(factors().packed().strictly_lower());
    detail::fill(L.diagonal(), 1);
    return detail::adopt(L);
  }

  /** The permutation P, on the host. */
  Eigen::PermutationMatrix<Eigen::Dynamic> permutationP() const {
    const detail::operation op("lu_gpu::permutationP");
    const detail::host_matrix<T> sources =
        detail::download(factors().sources());
    Eigen::PermutationMatrix<Eigen::Dynamic> P(rows());
    for (int i = 0; i < rows(); ++i)
      P.indices()(static_cast<int>(sources(i))) = i;
    return P;
  }

  /** A^-1 B. It does not wait for the device. */
  basic_matrix_gpu<T> solve(const view_gpu<T>& B) const {
    const detail::device_operation op("lu_gpu::solve", all_, B);
    detail::require_multipliable("A", *this, "B", B);
    return detail::adopt(detail::getrs(factors(), detail::view_of(B)));
  }

  /** A^-T B. */
  basic_matrix_gpu<T> solve_transposed(const view_gpu<T>& B) const {
    const detail::device_operation op("lu_gpu::solve_transposed", all_, B);
    detail::require_multipliable("A", *this, "B", B);
    return detail::adopt(
        detail::getrs_transposed(factors(), detail::view_of(B)));
  }

  /** A^-1. */
  basic_matrix_gpu<T> inverse() const {
    const detail::operation op("lu_gpu::inverse");
    const auto C = detail::allocate_like(factors().packed());
    detail::getri(factors(), C);
    return detail::adopt(C);
  }

  /** det A. */
  T determinant() const {
    const detail::device_operation op("lu_gpu::determinant", all_);
    if (rows() == 0) return 1;
    detail::verdict<T> checks(op.on(), rows() + 1);
    return static_cast<T>(
        detail::await_determinant(factors(), &checks).value());
  }

  /** log |det A|. */
  T log_determinant() const {
    return detail::total("lu_gpu::log_determinant", "log(fabs(a))",
                         factors().packed().diagonal());
  }

 private:
  detail::lu_factors<T> factors() const { return {detail::view_of(all_)}; }

  basic_matrix_gpu<T> all_;
};

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::lu_gpu;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_FUN_LU_GPU_HPP_
