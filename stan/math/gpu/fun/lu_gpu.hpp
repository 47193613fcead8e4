#ifndef STAN_MATH_GPU_FUN_LU_GPU_HPP_
#define STAN_MATH_GPU_FUN_LU_GPU_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <cmath>
#include <cstdint>

#include "stan/math/gpu/fun/condition.hpp"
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
  /**
   * Factors A.
   * @throw std::domain_error if A or U is not finite, or a pivot is exactly
   * zero
   */
  explicit lu_gpu(const view_gpu<T>& A) {
    const detail::device_operation op("lu_gpu", A);
    detail::require_square("A", A);
    if (A.size() == 0) return;
    detail::deferred_checks<T> checks(op.on());
    const detail::lu_factors<T> f = lu(checks, detail::view_of(A));
    checks.wait();
    packed_ = adopt(f.packed);
    sources_ = f.sources;
    swaps_ = f.swaps;
  }

  /** The order of A. */
  std::int64_t rows() const { return packed_.rows(); }
  /** The order of A. */
  std::int64_t cols() const { return rows(); }

  /** U, and below it L without its unit diagonal. */
  view_gpu<T> matrixLU() const { return packed_; }

  /** The factor U. */
  view_gpu<T> matrixU() const {
    return packed_.template triangular<TriangularViewGPU::Upper>();
  }

  /** The factor L, as a new matrix. */
  basic_matrix_gpu<T> matrixL() const {
    const detail::device_operation op("lu_gpu::matrixL");
    if (rows() == 0) return {};
    const auto L = clone(op.on(), factors(op).packed.strictly_lower());
    fill(op.on(), L.diagonal(), 1);
    return adopt(L);
  }

  /** The permutation P, on the host. */
  Eigen::PermutationMatrix<Eigen::Dynamic> permutationP() const {
    const detail::device_operation op("lu_gpu::permutationP", sources_);
    Eigen::PermutationMatrix<Eigen::Dynamic> P(detail::eigen_index(rows()));
    if (rows() > 0)
      download(op.on(), P.indices().data(), rows(),
               invert_permutation(op.on(), sources_));
    return P;
  }

  /** A^-1 B. It does not wait for the device. */
  basic_matrix_gpu<T> solve(const view_gpu<T>& B) const {
    const detail::device_operation op("lu_gpu::solve", packed_, B);
    detail::require_multipliable("A", *this, "B", B);
    if (B.size() == 0) return B;
    return adopt(getrs(op.on(), factors(op), detail::view_of(B)));
  }

  /** A^-T B. */
  basic_matrix_gpu<T> solve_transposed(const view_gpu<T>& B) const {
    const detail::device_operation op("lu_gpu::solve_transposed", packed_, B);
    detail::require_multipliable("A", *this, "B", B);
    if (B.size() == 0) return B;
    return adopt(getrs_transposed(op.on(), factors(op), detail::view_of(B)));
  }

  /** A^-1. */
  basic_matrix_gpu<T> inverse() const {
    const detail::device_operation op("lu_gpu::inverse", packed_);
    if (rows() == 0) return {};
    const auto C = detail::allocate<T>(op.on(), rows(), rows());
    getri(op.on(), factors(op), C);
    return adopt(C);
  }

  /** det A. */
  T determinant() const {
    const detail::device_operation op("lu_gpu::determinant", packed_);
    if (rows() == 0) return 1;
    detail::deferred_checks<T> checks(op.on(), rows() + 1);
    return static_cast<T>(await_determinant(checks, factors(op)).value());
  }

  /** log |det A|. */
  T log_determinant() const {
    return detail::total("lu_gpu::log_determinant", "log(fabs(x0))",
                         detail::view_of(packed_).diagonal());
  }

  /**
   * An estimate of 1 / (||A|| ||A^-1||) in the 1-norm, by LAPACK's method, in
   * O(n^2). A solve may lose as many digits as it has zeros after the point.
   */
  T rcond() const {
    using column = detail::view<T>;
    const detail::device_operation op("lu_gpu::rcond", packed_);
    if (rows() == 0) return 1;
    detail::stream& on = op.on();
    const detail::lu_factors<T> f = factors(op);
    const column L = f.packed.strictly_lower();
    const column U = f.packed.upper();
    const auto unit_times = [&](const column& M, const column& x) {
      column y = clone(on, x);
      gemv(on, 1, M, x, 1, y);
      return y;
    };
    // P changes no column's sum, so the norm of A is that of L U.
    return reciprocal_condition(
        on, rows(), std::sqrt(largest_magnitude(on, U.diagonal())),
        [&](const column& x) { return unit_times(L, product(on, U, x)); },
        [&](const column& x) {
          return product(on, U.transpose(), unit_times(L.transpose(), x));
        },
        [&](const column& x) { return getrs(on, f, x); },
        [&](const column& x) { return getrs_transposed(on, f, x); });
  }

 private:
  detail::lu_factors<T> factors(const detail::device_operation& op) const {
    op.reads(packed_);
    op.reads(sources_);
    return {detail::view_of(packed_), sources_, swaps_};
  }

  basic_matrix_gpu<T> packed_;
  detail::view<int> sources_;
  detail::view<int> swaps_;  ///< in the same buffer
};

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::lu_gpu;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_FUN_LU_GPU_HPP_
