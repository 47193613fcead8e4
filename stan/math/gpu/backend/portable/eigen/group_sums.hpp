#ifndef STAN_MATH_GPU_BACKEND_PORTABLE_EIGEN_GROUP_SUMS_HPP_
#define STAN_MATH_GPU_BACKEND_PORTABLE_EIGEN_GROUP_SUMS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

namespace stan::math::gpu::detail::portable {

inline constexpr const char* group_sums_source =
#include "stan/math/gpu/backend/portable/eigen/group_sums.cl"
    ;  // NOLINT(whitespace/semicolon)

}  // namespace stan::math::gpu::detail::portable

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_PORTABLE_EIGEN_GROUP_SUMS_HPP_
