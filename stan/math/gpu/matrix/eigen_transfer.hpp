// Copies between views and Eigen. The host side is free again on return.
#ifndef STAN_MATH_GPU_MATRIX_EIGEN_TRANSFER_HPP_
#define STAN_MATH_GPU_MATRIX_EIGEN_TRANSFER_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <limits>
#include <stdexcept>
#include <type_traits>

#include "stan/math/gpu/expr/host_copy.hpp"
#include "stan/math/gpu/matrix/eigen.hpp"

namespace stan::math::gpu::detail {

/**
 * Whether an Eigen type is an array of T in memory. Its DirectAccessBit does
 * not tell: views such as Stan's `.adj()` have that too, and follow pointers.
 */
template <typename T, typename Derived>
inline constexpr bool is_memory_of =
    std::is_same_v<typename Derived::Scalar, T> &&
    (std::is_base_of_v<Eigen::PlainObjectBase<Derived>, Derived> ||
     std::is_base_of_v<Eigen::MapBase<Derived, Eigen::ReadOnlyAccessors>,
                       Derived>);

/** Whether such an array's columns are runs that do not overlap. */
template <typename Derived>
bool has_plain_columns(const Derived& A) {
  return (A.rowStride() == 1 || A.rows() == 1) &&
         (A.colStride() >= A.rows() || A.cols() == 1);
}

/** A size as Eigen's index, which a user may have made narrow. */
inline Eigen::Index eigen_index(index size) {
  if (size > (std::numeric_limits<Eigen::Index>::max)()) {
    fail<std::invalid_argument>("Eigen's index type cannot count to ", size,
                                ". Copy the matrix in blocks");
  }
  return static_cast<Eigen::Index>(size);
}

template <typename T, typename Derived>
void upload(stream& on, const view<T>& C,
            const Eigen::DenseBase<Derived>& source) {
  const Derived& A = source.derived();
  if constexpr (is_memory_of<T, Derived>) {
    if (has_plain_columns(A)) return upload(on, C, A.data(), A.colStride());
  }
  const column_major<T> plain = A.matrix().template cast<T>();
  upload(on, C, plain.data(), plain.rows());
}

/** A in fresh device memory. */
template <typename T, typename Derived>
view<T> send_matrix(stream& on, const Eigen::DenseBase<Derived>& A) {
  view<T> C = allocate<T>(on, A.rows(), A.cols());
  upload(on, C, A);
  return C;
}

template <typename T, typename Derived>
void download(stream& on, Eigen::DenseBase<Derived>& destination,
              const view<T>& A) {
  Derived& C = destination.derived();
  if constexpr (is_memory_of<T, Derived>) {
    if (has_plain_columns(C)) return download(on, C.data(), C.colStride(), A);
  }
  column_major<T> plain(C.rows(), C.cols());
  download(on, plain.data(), A.rows, A);
  C.matrix() = plain.template cast<typename Derived::Scalar>();
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_MATRIX_EIGEN_TRANSFER_HPP_
