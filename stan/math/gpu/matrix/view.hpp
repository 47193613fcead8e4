// The view that all internal code works on.
#ifndef STAN_MATH_GPU_MATRIX_VIEW_HPP_
#define STAN_MATH_GPU_MATRIX_VIEW_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <type_traits>

#include "stan/math/gpu/runtime/allocation.hpp"
#include "stan/math/gpu/runtime/context_base.hpp"
#include "stan/math/gpu/runtime/launch.hpp"

namespace stan::math::gpu::detail {

using index = std::int64_t;

/** The most rows or columns. Kernels can then add indices as int. */
inline constexpr index largest_extent = (index{1} << 30) - (index{1} << 16);

/** T, where it must not take part in deduction. */
template <typename T>
using same = typename std::common_type<T>::type;

/**
 * Entry (i, j) is at offset + i * down + j * across in the buffer, where
 * low <= j - i <= high. Outside that band it is zero, and is neither read nor
 * written. Blocks, transposes, diagonals and triangles are all of this form.
 */
template <typename T>
struct view {
  static constexpr index unbounded = index{1} << 60;

  shared_allocation memory;  ///< none for an empty matrix
  index rows = 0;
  index cols = 0;
  index offset = 0;
  index down = 1;
  index across = 1;
  index low = -unbounded;
  index high = unbounded;

  bool empty() const { return rows == 0 || cols == 0; }
  bool is_lower() const { return high <= 0; }
  bool is_upper() const { return low >= 0; }
  bool is_full() const { return low <= 1 - rows && cols - 1 <= high; }
  /** Whether neighbours in a row, not in a column, are nearest in memory. */
  bool by_rows() const { return cols > 1 && (rows == 1 || across < down); }
  device* owner() const { return memory ? memory->owner() : nullptr; }

  STAN_MATH_GPU_SHARED view block(index i, index j, index height,
                                  index width) const {
    return {memory, height, width,       offset + i * down + j * across,
            down,   across, low + i - j, high + i - j};
  }
  view top(index height) const { return block(0, 0, height, cols); }
  view left(index width) const { return block(0, 0, rows, width); }
  view below(index i) const { return block(i, 0, rows - i, cols); }
  view right_of(index j) const { return block(0, j, rows, cols - j); }
  view col(index j) const { return block(0, j, rows, 1); }

  STAN_MATH_GPU_SHARED view transpose() const {
    return {memory, cols, rows, offset, across, down, -high, -low};
  }

  view diagonal() const {
    const view column{memory, (std::min)(rows, cols), 1,
                      offset, down + across,          down + across};
    return low <= 0 && 0 <= high ? column : column.band(unbounded, -unbounded);
  }

  STAN_MATH_GPU_SHARED view band(index lowest, index highest) const {
    return {memory,
            rows,
            cols,
            offset,
            down,
            across,
            (std::max)(low, lowest),
            (std::min)(high, highest)};
  }
  view lower() const { return band(-unbounded, 0); }
  view upper() const { return band(0, unbounded); }
  view strictly_lower() const { return band(-unbounded, -1); }
  view strictly_upper() const { return band(1, unbounded); }

  /** A row or column vector as a column. */
  view as_column() const { return cols == 1 ? *this : transpose(); }

  /** A full column, repeated side by side. */
  view repeat(index width) const {
    return {memory, rows, width, offset, down, 0};
  }
};

/** An uninitialised matrix with padded columns, on `on` or the current device.
 */
template <typename T>
view<T> allocate(device* on, index rows, index cols) {
  if (rows < 0 || cols < 0)
    fail<std::invalid_argument>("the size ", shape(rows, cols), " is negative");
  if (rows == 0 || cols == 0)
    return {{}, rows, cols, 0, 1, (std::max)(rows, index{1})};
  if (on == nullptr) on = current_device();
  if (std::is_same_v<T, double> && !on->info.fp64) {
    fail_opencl(CL_INVALID_DEVICE, on->info.name,
                " has no double precision (fp64). Use matrix_gpu_f, or select "
                "another device");
  }
  const double wanted =
      static_cast<double>(rows) * static_cast<double>(cols) * sizeof(T);
  const auto limit = static_cast<double>(on->info.largest_allocation);
  if (wanted > limit || rows > largest_extent || cols > largest_extent) {
    fail_opencl(CL_INVALID_BUFFER_SIZE, "a ", shape(rows, cols),
                " matrix needs ", wanted, " bytes, but the limit on ",
                on->info.name, " is ", on->info.largest_allocation,
                " bytes, and ", largest_extent, " rows or columns");
  }
  // Whole cache lines, but no stride that maps all columns to one cache set.
  index stride = rows == 1 ? 1 : round_up(rows, rows < 256 ? 2 : 16);
  if (stride % 128 == 0 && cols > 1 && on->info.is_cpu()) stride += 16;
  if (static_cast<double>(stride * cols) * sizeof(T) > limit) stride = rows;
  return {shared_allocation(on, stride * cols * sizeof(T)),
          rows,
          cols,
          0,
          1,
          stride};
}

/** An uninitialised matrix of A's shape, on A's device. */
template <typename T>
view<T> allocate_like(const view<T>& A) {
  return allocate<T>(A.owner(), A.rows, A.cols);
}

/** The twin of `layout` in common.cl. */
struct kernel_layout {
  cl_long offset;
  cl_long down;
  cl_long across;
  cl_int rows;
  cl_int cols;
  cl_int low;
  cl_int high;
};

/** A view is two kernel arguments. Sizes are narrowed here. */
template <typename T>
STAN_MATH_GPU_SHARED void add_argument(launch_in_progress* list,
                                       const view<T>& A) {
  const auto narrow = [](index value) {
    return static_cast<cl_int>(
        std::clamp(value, -largest_extent, largest_extent));
  };
  list->add(A.memory ? A.memory->buffer()() : nullptr);
  list->add(kernel_layout{A.offset, A.down, A.across, narrow(A.rows),
                          narrow(A.cols), narrow(A.low), narrow(A.high)});
}

/** Comes before a kernel is looked up. A forked child stops here. */
STAN_MATH_GPU_SHARED inline device* enter(device* on) {
  check_process();
  finish_at_exit(on->queue());
  return on;
}

inline kernel* portable_kernel(device* on, const recipe& wanted) {
  return &enter(on)->programs.portable(wanted);
}

/** Whether products and factorisations of A take the tensor path. */
template <typename T>
bool on_tensor_path(const view<T>& A) {
  return std::is_same_v<T, double> && enter(A.owner())->on_tensor_path();
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_MATRIX_VIEW_HPP_
