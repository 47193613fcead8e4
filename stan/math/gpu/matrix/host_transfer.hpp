// Copies between views and Eigen. The host side is free again on return.
#ifndef STAN_MATH_GPU_MATRIX_HOST_TRANSFER_HPP_
#define STAN_MATH_GPU_MATRIX_HOST_TRANSFER_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <cstddef>
#include <type_traits>

#include "stan/math/gpu/matrix/eigen.hpp"
#include "stan/math/gpu/matrix/map.hpp"
#include "stan/math/gpu/runtime/transfer.hpp"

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

/** Whether one transfer reaches A: columns are runs that fit the pitch. */
template <typename T>
bool is_transferable(const view<T>& A) {
  const bool runs_fit =
      A.cols == 1 || (A.across > 0 && A.offset % A.across + A.rows <= A.across);
  return A.is_full() && (A.down == 1 || A.rows == 1) && runs_fit;
}

/** Writes A from `host` if that is const, else reads A into it. */
template <typename T, typename Entry>
void transfer(const view<T>& A, Entry* host, index host_stride) {
  const auto bytes = [](index count) {
    return static_cast<std::size_t>(count) * sizeof(T);
  };
  transfer(A.owner(), A.memory->buffer()(),
           reinterpret_cast<char*>(const_cast<T*>(host)),
           {bytes(A.rows), static_cast<std::size_t>(A.cols), bytes(host_stride),
            bytes(A.offset), bytes(A.across), std::is_const_v<Entry>});
}

/** Uploads host columns that lie `stride` entries apart. */
template <typename T>
void upload(const view<T>& C, const T* host, index stride) {
  if (C.empty()) return;
  if (is_transferable(C)) return transfer(C, host, stride);
  const view<T> plain = allocate_like(C);
  transfer(plain, host, stride);
  assign(C, plain);
}

template <typename T, typename Derived>
void upload(const view<T>& C, const Eigen::DenseBase<Derived>& source) {
  const Derived& A = source.derived();
  if constexpr (is_memory_of<T, Derived>) {
    if (has_plain_columns(A)) return upload(C, A.data(), A.colStride());
  }
  const host_matrix<T> plain = A.matrix().template cast<T>();
  upload(C, plain.data(), plain.rows());
}

/** Downloads to host columns that lie `stride` entries apart. */
template <typename T>
void download(T* host, index stride, const view<T>& A) {
  if (!A.empty()) transfer(is_transferable(A) ? A : clone(A), host, stride);
}

template <typename T>
host_matrix<T> download(const view<T>& A) {
  host_matrix<T> host(A.rows, A.cols);
  download(host.data(), A.rows, A);
  return host;
}

template <typename T, typename Derived>
void download(Eigen::DenseBase<Derived>* destination, const view<T>& A) {
  Derived& C = destination->derived();
  if constexpr (is_memory_of<T, Derived>) {
    if (has_plain_columns(C)) return download(C.data(), C.colStride(), A);
  }
  C.matrix() = download(A).template cast<typename Derived::Scalar>();
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_MATRIX_HOST_TRANSFER_HPP_
