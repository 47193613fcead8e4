// All that the device version of a Stan model calls. The rewriter includes it.
#ifndef STAN_MATH_GPU_CMDSTAN_RESIDENT_HPP_
#define STAN_MATH_GPU_CMDSTAN_RESIDENT_HPP_

#include "stan/math/gpu/cmdstan/resident/functions/checks.hpp"
#include "stan/math/gpu/cmdstan/resident/functions/covariances.hpp"
#include "stan/math/gpu/cmdstan/resident/functions/decompositions.hpp"
#include "stan/math/gpu/cmdstan/resident/functions/entrywise.hpp"
#include "stan/math/gpu/cmdstan/resident/functions/normal.hpp"
#include "stan/math/gpu/cmdstan/resident/functions/products.hpp"
#include "stan/math/gpu/cmdstan/resident/functions/regression.hpp"
#include "stan/math/gpu/cmdstan/resident/functions/solves.hpp"
#include "stan/math/gpu/cmdstan/resident/functions/structure.hpp"
#include "stan/math/gpu/cmdstan/resident/indexing.hpp"
#include "stan/math/gpu/cmdstan/resident/lift.hpp"

#endif  // STAN_MATH_GPU_CMDSTAN_RESIDENT_HPP_
