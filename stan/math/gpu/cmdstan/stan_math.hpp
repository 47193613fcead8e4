// The one place that includes Stan Math. Without it, the CmdStan headers are
// empty.
#ifndef STAN_MATH_GPU_CMDSTAN_STAN_MATH_HPP_
#define STAN_MATH_GPU_CMDSTAN_STAN_MATH_HPP_

#include "stan/math/gpu/support/config.hpp"

#if __has_include(<stan/math/rev.hpp>)
#include <stan/math/rev.hpp>
#define STAN_MATH_GPU_BESIDE_STAN
#endif

#if defined(STAN_MATH_GPU) && __has_include(<stan/model/indexing.hpp>)
#include <stan/model/indexing.hpp>
#define STAN_MATH_GPU_IN_STAN
#endif
#endif  // STAN_MATH_GPU_CMDSTAN_STAN_MATH_HPP_
