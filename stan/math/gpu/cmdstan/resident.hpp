// All that the device version of a Stan model calls. The rewriter includes it,
// and declares those of the functions in compiled/ that the model uses.
#ifndef STAN_MATH_GPU_CMDSTAN_RESIDENT_HPP_
#define STAN_MATH_GPU_CMDSTAN_RESIDENT_HPP_

#include "stan/math/gpu/cmdstan/resident/deferral.hpp"
#include "stan/math/gpu/cmdstan/resident/diagonal_loop.hpp"
#include "stan/math/gpu/cmdstan/resident/eigenpairs.hpp"
#include "stan/math/gpu/cmdstan/resident/indexing.hpp"
#include "stan/math/gpu/cmdstan/resident/laplace.hpp"
#include "stan/math/gpu/cmdstan/resident/regression.hpp"

#endif  // STAN_MATH_GPU_CMDSTAN_RESIDENT_HPP_
