// Copies between views and arrays on the host, which are free again on return.
#ifndef STAN_MATH_GPU_EXPR_HOST_COPY_HPP_
#define STAN_MATH_GPU_EXPR_HOST_COPY_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <cstddef>
#include <type_traits>
#include <vector>

#include "stan/math/gpu/expr/copy.hpp"
#include "stan/math/gpu/runtime/transfer.hpp"

namespace stan::math::gpu::detail {

/**
 * Whether one transfer reaches A: its columns are runs that fit the pitch. Some
 * drivers want the whole of the last pitch within the buffer too.
 */
template <typename T>
bool is_transferable(const view<T>& A) {
  if (!A.is_full() || (A.row_stride != 1 && A.rows > 1)) return false;
  const index pitch = A.col_stride;
  if (A.cols == 1) return true;
  return pitch > 0 && A.offset % pitch + A.rows <= pitch &&
         (A.offset / pitch + A.cols) * pitch * sizeof(T) <= A.memory->bytes();
}

/** Writes A from `host` if that is const, else reads A into it. */
template <typename T, typename Entry>
void transfer(stream& on, const view<T>& A, Entry* host, index host_stride) {
  const auto bytes = [](index count) {
    return static_cast<std::size_t>(count) * sizeof(T);
  };
  transfer(
      on, A.buffer(), reinterpret_cast<char*>(const_cast<T*>(host)),
      {bytes(A.rows), static_cast<std::size_t>(A.cols), bytes(host_stride),
       bytes(A.offset), bytes(A.col_stride),
       std::is_const_v<Entry> ? direction::to_device : direction::to_host});
}

/** Uploads host columns that lie `stride` entries apart. */
template <typename T>
void upload(stream& on, const view<T>& C, const T* host, index stride) {
  if (C.empty()) return;
  if (is_transferable(C)) return transfer(on, C, host, stride);
  const view<T> plain = allocate_like(on, C);
  transfer(on, plain, host, stride);
  assign(on, C, plain);
}

/** Downloads to host columns that lie `stride` entries apart. */
template <typename T>
void download(stream& on, T* host, index stride, const view<T>& A) {
  if (!A.empty())
    transfer(on, is_transferable(A) ? A : clone(on, A), host, stride);
}

/** A's entries, column by column. */
template <typename T>
std::vector<T> download(stream& on, const view<T>& A) {
  std::vector<T> host(A.rows * A.cols);
  download(on, host.data(), A.rows, A);
  return host;
}

template <typename T>
T download_entry(stream& on, const view<T>& A, index i = 0, index j = 0) {
  T value = 0;
  download(on, &value, 1, A.block(i, j, 1, 1));
  return value;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_EXPR_HOST_COPY_HPP_
