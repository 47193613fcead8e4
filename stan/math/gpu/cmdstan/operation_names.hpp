// The table's operations, by the names that stanc writes.
#ifndef STAN_MATH_GPU_CMDSTAN_OPERATION_NAMES_HPP_
#define STAN_MATH_GPU_CMDSTAN_OPERATION_NAMES_HPP_

#include <string_view>

#include "stan/math/gpu/expr/operations/by_name.hpp"

namespace stan::math::gpu::detail {

/** Null if the table has no such operation. */
inline const graph::primitive* operation_for_stan(std::string_view name) {
  return graph::find_operation(name == "elt_divide"     ? "divide"
                               : name == "multiply_log" ? "lmultiply"
                               : name == "binomial_coefficient_log" ? "lchoose"
                                                                    : name);
}

}  // namespace stan::math::gpu::detail
#endif  // STAN_MATH_GPU_CMDSTAN_OPERATION_NAMES_HPP_
