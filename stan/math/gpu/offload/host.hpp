// The host's side of offload: Eigen's algorithms with the device's checks.
#ifndef STAN_MATH_GPU_OFFLOAD_HOST_HPP_
#define STAN_MATH_GPU_OFFLOAD_HOST_HPP_

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "stan/math/gpu/core/symmetry.hpp"
#include "stan/math/gpu/err/domain_errors.hpp"
#include "stan/math/gpu/err/shape_checks.hpp"
#include "stan/math/gpu/matrix/eigen.hpp"

namespace stan::math::gpu::detail {

/** Whether all `count` entries are finite, in a loop that makes vectors. */
template <typename T>
bool all_finite(const T* entries, Eigen::Index count) {
  bits_of<T> carries = 0;
  for (Eigen::Index e = 0; e < count; ++e)
    carries |=
        magnitude_bits(entries[e]) + (infinity_bits<T> & -infinity_bits<T>);
  return carries >> (8 * sizeof(T) - 1) == 0;
}

template <typename T>
void host_require_finite(const column_major<T>& A) {
  if (!all_finite(A.data(), A.size())) require_finite_on_host("A", A);
}

template <typename T>
void host_require_symmetric(const column_major<T>& A) {
  host_require_finite(A);
  std::optional<T> floor;
  for (Eigen::Index j = 0; j < A.cols(); ++j) {
    for (Eigen::Index i = j + 1; i < A.rows(); ++i) {
      if (std::abs(A(i, j) - A(j, i)) <=
          symmetry_tolerance<T> * std::abs(A(i, j)))
        continue;
      if (!floor) floor = asymmetry_floor(A.cwiseAbs().maxCoeff());
      if (asymmetry(A(i, j), A(j, i), A(i, i), A(j, j)) > *floor)
        fail_not_symmetric("A", i, j, A(i, j), A(j, i));
    }
  }
}

/** The Cholesky factor, with zeros above the diagonal. */
template <typename Derived, typename T = typename Derived::Scalar>
column_major<T> host_cholesky(const Eigen::MatrixBase<Derived>& A) {
  column_major<T> L = A;
  host_require_symmetric(L);
  // Eigen::LLT wraps this, but does not say which pivot failed.
  Eigen::Index k = Eigen::internal::llt_inplace<T, Eigen::Lower>::blocked(L);
  for (Eigen::Index j = 0; k < 0 && j < L.cols(); ++j) {
    if (!is_finite(L(j, j))) k = j;
    L.col(j).head(j).setZero();
  }
  if (k >= 0) {
    fail_pivot("A", "not positive definite", k, L.rows(),
               A.eval()(k, k) - L.row(k).head(k).squaredNorm());
  }
  return L;
}

/** The same for a factor to divide by. */
template <typename Derived, typename T = typename Derived::Scalar>
column_major<T> host_regular_cholesky(
    const Eigen::MatrixBase<Derived>& matrix) {
  const auto& A = matrix.eval();
  column_major<T> L = host_cholesky(A);
  for (Eigen::Index j = 0; j < L.cols(); ++j) {
    if (L(j, j) <= std::sqrt(pivot_tolerance<T>) * std::sqrt(A(j, j)))
      fail_rounded_pivot("A", j, L.rows());
  }
  return L;
}

template <typename T>
column_major<T> host_cholesky_solve(const column_major<T>& L,
                                    column_major<T> B) {
  L.template triangularView<Eigen::Lower>().solveInPlace(B);
  L.transpose().template triangularView<Eigen::Upper>().solveInPlace(B);
  return B;
}

/** (L L^T)^-1 = X^T X, where X L = I, as on the device. */
template <typename T>
column_major<T> host_chol2inv(column_major<T> L) {
  if (L.size() == 0) return L;
  column_major<T> X = column_major<T>::Identity(L.rows(), L.rows());
  L.template triangularView<Eigen::Lower>()
      .template solveInPlace<Eigen::OnTheRight>(X);
  L.template triangularView<Eigen::Lower>() = X.transpose() * X;
  L.template triangularView<Eigen::StrictlyUpper>() = L.transpose();
  return L;
}

/** A^-1 B. Rows that might overflow in the elimination are scaled down. */
template <typename T>
column_major<T> host_lu_solve(column_major<T> A, column_major<T> B) {
  const Eigen::Index n = A.rows();
  if (n == 0) return B;
  host_require_finite(A);
  if (A.cwiseAbs().maxCoeff() > largest_row<T>) {
    for (Eigen::Index i = 0; i < n; ++i) {
      const double size =
          (std::max<double>)(A.row(i).cwiseAbs().maxCoeff(), largest_row<T>);
      const auto scale =
          static_cast<T>(std::ldexp(largest_row<T>, -std::ilogb(size)));
      A.row(i) *= scale;
      B.row(i) *= scale;
    }
  }
  const Eigen::PartialPivLU<Eigen::Ref<column_major<T>>> lu(A);
  for (Eigen::Index k = 0; k < n; ++k) {
    if (!is_finite(A(k, k))) fail_overflow("A", k, n);
    if (A(k, k) == 0) fail_pivot("A", "singular", k, n, 0);
  }
  for (Eigen::Index k = 0; k < n; ++k) {
    const T pivot = std::abs(A(k, k));
    const T terms =
        pivot + A.row(k).head(k).cwiseAbs().dot(A.col(k).head(k).cwiseAbs());
    if (pivot <= pivot_tolerance<T> * terms) fail_rounded_pivot("A", k, n);
  }
  return lu.solve(B);
}

/** A^-1 B for the lower triangle of A. */
template <typename Derived, typename T>
column_major<T> host_lower_solve(const Eigen::MatrixBase<Derived>& A,
                                 column_major<T> B) {
  const Eigen::Ref<const column_major<T>> L(A);
  const Eigen::Index n = L.rows();
  for (Eigen::Index j = 0; j < n; ++j) {
    if (!all_finite(L.col(j).data() + j, n - j))
      host_require_finite<T>(L.template triangularView<Eigen::Lower>());
  }
  for (Eigen::Index j = 0; j < n; ++j) {
    if (L(j, j) == 0) fail_zero_diagonal("A", j, n);
  }
  if (B.size() == 0) return B;
  // Eigen's solve for a matrix multiplies by inverse pivots; that for a vector
  // divides.
  if (L.diagonal().cwiseAbs().minCoeff() >= (std::numeric_limits<T>::min)()) {
    L.template triangularView<Eigen::Lower>().solveInPlace(B);
  } else {
    for (Eigen::Index j = 0; j < B.cols(); ++j)
      L.template triangularView<Eigen::Lower>().solveInPlace(B.col(j));
  }
  return B;
}

}  // namespace stan::math::gpu::detail
#endif  // STAN_MATH_GPU_OFFLOAD_HOST_HPP_
