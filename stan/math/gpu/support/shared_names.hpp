// Stan Math has some of this library's names too. Those are declared in a
// namespace that stan::math only nominates, so that stan::math::name is Stan's
// when Stan has one, and ours otherwise.
#ifndef STAN_MATH_GPU_SUPPORT_SHARED_NAMES_HPP_
#define STAN_MATH_GPU_SUPPORT_SHARED_NAMES_HPP_

namespace stan_math_gpu_shared {}

namespace stan::math {
using namespace ::stan_math_gpu_shared;  // NOLINT(build/namespaces)
}  // namespace stan::math
#endif  // STAN_MATH_GPU_SUPPORT_SHARED_NAMES_HPP_
