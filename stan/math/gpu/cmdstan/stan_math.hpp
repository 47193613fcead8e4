// The one place that includes Stan Math. Without it, the CmdStan headers are
// empty.
#ifndef STAN_MATH_GPU_CMDSTAN_STAN_MATH_HPP_
#define STAN_MATH_GPU_CMDSTAN_STAN_MATH_HPP_

#include "stan/math/gpu/support/config.hpp"

#if __has_include(<stan/math/rev.hpp>)
#include <stan/math/rev.hpp>
#define STAN_MATH_GPU_BESIDE_STAN
#endif

#if defined(STAN_MATH_GPU) && defined(STAN_MATH_GPU_BESIDE_STAN)
#define STAN_MATH_GPU_IN_STAN
#endif

// cmdstan.mk compiles the files of compiled/ once and links them to each model.
// In any other build cmdstan.hpp includes those that it needs.
#ifdef STAN_MATH_GPU_LINKED
#define STAN_MATH_GPU_SHARED
#else
#define STAN_MATH_GPU_SHARED inline
#endif

#endif  // STAN_MATH_GPU_CMDSTAN_STAN_MATH_HPP_
