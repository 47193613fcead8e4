#ifndef STAN_MATH_GPU_BACKEND_PORTABLE_SET_VALUES_HPP_
#define STAN_MATH_GPU_BACKEND_PORTABLE_SET_VALUES_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <array>
#include <vector>

#include "stan/math/gpu/expr/host_copy.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* set_values_source =
#include "stan/math/gpu/backend/portable/set_values.cl"
    ;  // NOLINT(whitespace/semicolon)

/** A column of numbers from the host. A few are sent without waiting. */
template <typename T, typename Number>
view<T> send_values(stream& on, const std::vector<Number>& values) {
  constexpr index count = 32;
  view<T> column = allocate<T>(on, static_cast<index>(values.size()), 1);
  std::vector<T> entries(round_up(column.rows, count));
  std::transform(values.begin(), values.end(), entries.begin(),
                 [](Number x) { return static_cast<T>(x); });
  if (column.empty() || column.rows > 4 * count) {
    upload<T>(on, column, entries.data(), column.rows);
    return column;
  }
  kernel& k =
      kernel_for(on, kernel_spec::of<real_type<T>>(
                         "set_values", {view_source, set_values_source}, 1)
                         .define("ENTRY", type_name<T>()));
  for (index first = 0; first < column.rows; first += count) {
    std::array<T, count> part{};
    std::copy_n(entries.begin() + first, count, part.begin());
    launch(on, k, 1, column.below(first), part);
  }
  return column;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_PORTABLE_SET_VALUES_HPP_
