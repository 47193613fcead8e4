#ifndef STAN_MATH_GPU_BLAS_SET_VALUES_HPP_
#define STAN_MATH_GPU_BLAS_SET_VALUES_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <array>
#include <vector>

#include "stan/math/gpu/matrix/view.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* set_values_source =
#include "stan/math/gpu/kernels/set_values.cl"
    ;  // NOLINT(whitespace/semicolon)

/** A column of a few numbers from the host, sent without waiting. */
template <typename T>
view<T> send_values(device* on, const std::vector<double>& values) {
  constexpr index count = 32;
  view<T> column = allocate<T>(on, static_cast<index>(values.size()), 1);
  if (column.empty()) return column;
  on = column.owner();
  kernel* k =
      portable_kernel(on, recipe::of<T>("set_values", {set_values_source},
                                        (std::min)(32, on->shapes.group))
                              .define("COUNT", count));
  for (index first = 0; first < column.rows; first += count) {
    std::array<T, count> part{};
    for (index i = first; i < (std::min)(first + count, column.rows); ++i)
      part[i - first] = static_cast<T>(values[i]);
    launch(on, k, 1, column.below(first), part);
  }
  return column;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BLAS_SET_VALUES_HPP_
