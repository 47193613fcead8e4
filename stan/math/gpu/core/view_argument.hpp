// How a view reaches a kernel: as a buffer and a layout.
#ifndef STAN_MATH_GPU_CORE_VIEW_ARGUMENT_HPP_
#define STAN_MATH_GPU_CORE_VIEW_ARGUMENT_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/core/view.hpp"
#include "stan/math/gpu/runtime/launch.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* view_source =
#include "stan/math/gpu/core/view.cl"
    ;  // NOLINT(whitespace/semicolon)

/** The most rows or columns. Kernels can then add indices as int. */
inline constexpr index largest_extent = (index{1} << 30) - (index{1} << 16);

/** The twin of `layout` in view.cl. */
struct kernel_layout {
  cl_long offset;
  cl_long row_stride;
  cl_long col_stride;
  cl_long batch_stride;
  cl_int rows;
  cl_int cols;
  cl_int low;
  cl_int high;
};

template <typename T>
kernel_layout layout_of(const view<T>& A) {
  const auto limited = [](index diagonal) {
    return narrow(std::clamp(diagonal, -largest_extent, largest_extent));
  };
  return {A.offset,
          A.row_stride,
          A.col_stride,
          A.batch_stride,
          narrow(A.rows),
          narrow(A.cols),
          limited(A.stored.low),
          limited(A.stored.high)};
}

template <typename T>
void add_argument(argument_list& list, const view<T>& A) {
  list.add(A.buffer());
  list.add(layout_of(A));
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_CORE_VIEW_ARGUMENT_HPP_
