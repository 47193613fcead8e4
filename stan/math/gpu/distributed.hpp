// `distributed`: Cholesky factors and exact Gaussian processes that use host
// memory, several devices and several machines. It needs StarPU and MPI.
#ifndef STAN_MATH_GPU_DISTRIBUTED_HPP_
#define STAN_MATH_GPU_DISTRIBUTED_HPP_

#include "stan/math/gpu/distributed/gaussian_process.hpp"
#include "stan/math/gpu/distributed/llt.hpp"
#include "stan/math/gpu/matrix_gpu.hpp"

#endif  // STAN_MATH_GPU_DISTRIBUTED_HPP_
