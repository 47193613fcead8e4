#ifndef STAN_MATH_GPU_CORE_ALLOCATE_HPP_
#define STAN_MATH_GPU_CORE_ALLOCATE_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <type_traits>

#include "stan/math/gpu/core/view_argument.hpp"
#include "stan/math/gpu/runtime/discovery/device_choice.hpp"

namespace stan::math::gpu::detail {

template <typename T>
void require_precision(const device_info& info) {
  if (std::is_same_v<T, double> && !info.fp64) {
    fail_opencl(CL_INVALID_DEVICE, info.name,
                " has no double precision (fp64). ",
                caller_needs_fp64.load()
                    ? "Install PoCL (pocl-opencl-icd) to run on the CPU"
                    : "Use matrix_gpu_f (float32)",
                ", or select another device with OPENCL_PLATFORM_ID and "
                "OPENCL_DEVICE_ID");
  }
}

inline void require_size(index rows, index cols) {
  if (rows < 0 || cols < 0)
    fail<std::invalid_argument>("the size ", shape(rows, cols), " is negative");
}

/** For a view that no allocation has bounded. */
inline void require_extents(index rows, index cols) {
  if ((std::max)(rows, cols) > largest_extent) {
    fail_opencl(CL_INVALID_BUFFER_SIZE, "a ", shape(rows, cols),
                " matrix is past the limit of ", largest_extent,
                " rows or columns");
  }
}

/** A matrix without entries, which needs no device. */
template <typename T>
view<T> empty_view(index rows, index cols) {
  require_size(rows, cols);
  return {{}, rows, cols, 0, 1, (std::max)(rows, index{1})};
}

/** An uninitialised matrix with padded columns. */
template <typename T>
view<T> allocate(stream& on, index rows, index cols) {
  if (rows <= 0 || cols <= 0) return empty_view<T>(rows, cols);
  const device_info& info = on.device().info;
  require_precision<T>(info);
  const double wanted =
      static_cast<double>(rows) * static_cast<double>(cols) * sizeof(T);
  const auto limit = static_cast<double>(info.largest_allocation);
  if (wanted > limit || rows > largest_extent || cols > largest_extent) {
    fail_opencl(CL_INVALID_BUFFER_SIZE, "a ", shape(rows, cols),
                " matrix needs ", wanted, " bytes, but the limit on ",
                info.name, " is ", info.largest_allocation, " bytes, and ",
                largest_extent, " rows or columns. ",
                memory_advice::or_else("Work on it in parts, or in float"));
  }
  // Whole cache lines, but no stride that maps all columns to one cache set.
  index stride = rows == 1 ? 1 : round_up(rows, rows < 256 ? 2 : 16);
  if (stride % 128 == 0 && cols > 1 && info.is_cpu()) stride += 16;
  if (static_cast<double>(stride * cols) * sizeof(T) > limit) stride = rows;
  return {std::make_shared<allocation>(on, stride * cols * sizeof(T)),
          rows,
          cols,
          0,
          1,
          stride};
}

inline void require_batch_size(index count, index rows, index cols) {
  if (count < 0)
    fail<std::invalid_argument>("the count ", count, " is negative");
  require_size(rows, cols);
  if (count > largest_extent / (std::max)(cols, index{1})) {
    fail_opencl(CL_INVALID_BUFFER_SIZE, count, " items of ", shape(rows, cols),
                " are past the limit of ", largest_extent,
                " columns in a batch");
  }
}

/** An uninitialised batch, as a matrix that has its items side by side. */
template <typename T>
view<T> allocate_items(stream& on, index count, index rows, index cols) {
  require_batch_size(count, rows, cols);
  return as_batch(allocate<T>(on, rows, count * cols), count, cols);
}

/** An uninitialised matrix of A's shape, or a batch if A is one. */
template <typename T>
view<T> allocate_like(stream& on, const view<T>& A) {
  return A.is_batch() ? allocate_items<T>(on, A.count, A.rows, A.cols)
                      : allocate<T>(on, A.rows, A.cols);
}

/** An uninitialised batch without padding. */
template <typename T>
view<T> allocate_batch(stream& on, index count, index rows, index cols) {
  view<T> batch = allocate<T>(on, rows, count * cols).left(cols);
  batch.col_stride = rows;
  batch.count = count;
  batch.batch_stride = rows * cols;
  return batch;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_CORE_ALLOCATE_HPP_
