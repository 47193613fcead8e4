#ifndef STAN_MATH_GPU_CORE_CARRY_HPP_
#define STAN_MATH_GPU_CORE_CARRY_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

namespace stan::math::gpu::detail {

inline constexpr const char* carry_source =
#include "stan/math/gpu/core/carry.cl"
    ;  // NOLINT(whitespace/semicolon)

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_CORE_CARRY_HPP_
