// The one place that includes StarPU and MPI. OpenCL must come first, or StarPU
// would ask for its version 1.0.
#ifndef STAN_MATH_GPU_DISTRIBUTED_STARPU_HPP_
#define STAN_MATH_GPU_DISTRIBUTED_STARPU_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/runtime/opencl.hpp"

#ifndef OMPI_SKIP_MPICXX
#define OMPI_SKIP_MPICXX
#endif
#include <starpu.h>      // NOLINT(build/include_order)
#include <starpu_mpi.h>  // NOLINT(build/include_order)

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_DISTRIBUTED_STARPU_HPP_
