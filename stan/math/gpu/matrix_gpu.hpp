// `matrix_gpu`, `matrix_gpu_f` and all their functions.
#ifndef STAN_MATH_GPU_MATRIX_GPU_HPP_
#define STAN_MATH_GPU_MATRIX_GPU_HPP_

#include "stan/math/gpu/fun/checks.hpp"
#include "stan/math/gpu/fun/cholesky.hpp"
#include "stan/math/gpu/fun/elementwise.hpp"
#include "stan/math/gpu/fun/general.hpp"
#include "stan/math/gpu/fun/llt_gpu.hpp"
#include "stan/math/gpu/fun/lu_gpu.hpp"
#include "stan/math/gpu/fun/operators.hpp"
#include "stan/math/gpu/fun/products.hpp"
#include "stan/math/gpu/fun/reductions.hpp"
#include "stan/math/gpu/fun/structure.hpp"
#include "stan/math/gpu/fun/triangular.hpp"
#include "stan/math/gpu/matrix/context/opencl_context_handle.hpp"
#include "stan/math/gpu/matrix/context/stream_gpu.hpp"
#include "stan/math/gpu/matrix/copy.hpp"
#include "stan/math/gpu/matrix/map_gpu.hpp"
#include "stan/math/gpu/prob/covariance/covariance_matrix.hpp"
#include "stan/math/gpu/prob/gaussian_process.hpp"
#include "stan/math/gpu/prob/multi_normal.hpp"
#include "stan/math/gpu/rev/cholesky.hpp"
#include "stan/math/gpu/rev/general.hpp"
#include "stan/math/gpu/rev/products.hpp"
#include "stan/math/gpu/rev/triangular.hpp"
#include "stan/math/gpu/runtime/check_opencl.hpp"

#endif  // STAN_MATH_GPU_MATRIX_GPU_HPP_
