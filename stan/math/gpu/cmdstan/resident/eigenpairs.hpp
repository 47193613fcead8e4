// Stan's eigendecompose_sym, whose tuple keeps its vectors on the device.
#ifndef STAN_MATH_GPU_CMDSTAN_RESIDENT_EIGENPAIRS_HPP_
#define STAN_MATH_GPU_CMDSTAN_RESIDENT_EIGENPAIRS_HPP_

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <tuple>
#include <utility>

#include "stan/math/gpu/cmdstan/resident/call.hpp"

namespace stan::math::gpu::detail::resident {

template <typename T>
using eigenpairs = std::tuple<matrix<T>, Eigen::Matrix<T, -1, 1>>;

namespace functions {
/** The vectors, with the values as one more column. */
outcome eigendecompose_sym(const arguments& a);
}  // namespace functions

/** `pairs = eigendecompose_sym(A)`. */
template <typename T, typename X>
void assign_eigenpairs(site& at, eigenpairs<T>& pairs, const X& A,
                       const char* name) {
  auto& [vectors, values] = pairs;
  const index n = A.rows();
  const bool fits =
      values.size() == 0 ||
      (values.size() == n && vectors.rows() == n && vectors.cols() == n);
  if (const outcome both =
          fits ? resident::attempt(at, functions::eigendecompose_sym, A)
               : std::nullopt) {
    vectors = matrix<T>(block(*both, {0, n}, {0, n}));
    values = to_host<T>(block(*both, {0, n}, {n, 1}));
    return;
  }
  std::tuple<host_matrix<T>, Eigen::Matrix<T, -1, 1>> stans{vectors.on_host(),
                                                            values};
  stan::model::assign(stans, stan::math::eigendecompose_sym(resident::host(A)),
                      name);
  pairs = std::move(stans);
}

}  // namespace stan::math::gpu::detail::resident

#endif  // STAN_MATH_GPU_IN_STAN
#endif  // STAN_MATH_GPU_CMDSTAN_RESIDENT_EIGENPAIRS_HPP_
