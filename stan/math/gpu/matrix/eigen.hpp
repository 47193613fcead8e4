// The one place that includes Eigen. Stan Math adds members to Eigen's classes
// through macros, so where Stan is present its header must come first.
#ifndef STAN_MATH_GPU_MATRIX_EIGEN_HPP_
#define STAN_MATH_GPU_MATRIX_EIGEN_HPP_

#include <type_traits>

#if __has_include(<stan/math/prim/fun/Eigen.hpp>)
#include <stan/math/prim/fun/Eigen.hpp>
#else
#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <Eigen/Eigenvalues>
#include <Eigen/LU>
#include <Eigen/QR>
#include <Eigen/SVD>
#endif

namespace stan::math::gpu::detail {

/** What users get: it has their default storage order. */
template <typename T>
using host_matrix = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>;

template <typename T>
using host_vector = Eigen::Matrix<T, Eigen::Dynamic, 1>;

/** For code that relies on the storage order, whatever the user's default. */
template <typename T>
using column_major =
    Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::ColMajor>;

/** The device type for a host scalar: float stays, all else becomes double. */
template <typename Scalar>
using real_for =
    std::conditional_t<std::is_same_v<Scalar, float>, float, double>;

}  // namespace stan::math::gpu::detail
#endif  // STAN_MATH_GPU_MATRIX_EIGEN_HPP_
