// Copies between Eigen and the device.
#ifndef STAN_MATH_GPU_MATRIX_COPY_HPP_
#define STAN_MATH_GPU_MATRIX_COPY_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <ostream>
#include <type_traits>
#include <vector>

#include "stan/math/gpu/matrix/basic_matrix_gpu.hpp"

namespace stan::math::gpu {

/** Uploads an Eigen expression: floats as matrix_gpu_f, all else as matrix_gpu.
 */
template <typename Derived>
basic_matrix_gpu<detail::real_for<typename Derived::Scalar>> to_matrix_gpu(
    const Eigen::DenseBase<Derived>& A) {
  const detail::operation op("to_matrix_gpu");
  return basic_matrix_gpu<detail::real_for<typename Derived::Scalar>>(A);
}

/** Uploads a std::vector as a column. */
template <typename Scalar>
basic_matrix_gpu<detail::real_for<Scalar>> to_matrix_gpu(
    const std::vector<Scalar>& v) {
  const detail::operation op("to_matrix_gpu");
  return basic_matrix_gpu<detail::real_for<Scalar>>(v);
}

/** Downloads a matrix or a view. */
template <typename T>
Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic> from_matrix_gpu(
    const view_gpu<T>& A) {
  const detail::device_operation op("from_matrix_gpu", A);
  if (A.size() > 0) detail::eigen_index(A.size());
  detail::host_matrix<T> host(detail::eigen_index(A.rows()),
                              detail::eigen_index(A.cols()));
  if (A.size() > 0) detail::download(op.on(), host, detail::view_of(A));
  return host;
}

/** Works out a formula, and downloads it. */
template <typename T>
Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic> from_matrix_gpu(
    const array_gpu<T>& f) {
  const detail::operation op("from_matrix_gpu");
  return from_matrix_gpu(f.matrix());
}

/** Downloads a matrix or a view, and prints it as Eigen does. */
template <typename T>
std::ostream& operator<<(std::ostream& out, const view_gpu<T>& A) {
  return out << from_matrix_gpu(A);
}

/** The same for a formula's value. */
template <typename T>
std::ostream& operator<<(std::ostream& out, const array_gpu<T>& f) {
  return out << from_matrix_gpu(f);
}

/**
 * Copies between any two of Eigen and the device, at least one being the
 * device. Either may be a block.
 * @throw std::invalid_argument if their sizes differ
 */
template <typename Destination, typename Source,
          typename = std::enable_if_t<detail::is_on_device<Destination> ||
                                      detail::is_on_device<Source>>>
void copy(Destination&& destination, const Source& source) {
  const detail::device_operation op("copy");
  detail::require_same_shape("the destination", destination, "the source",
                             source);
  if constexpr (detail::is_on_device<Destination>) {
    destination.block(0, 0, source.rows(), source.cols()) = source;
  } else {
    op.reads(source);
    if (source.size() > 0)
      detail::download(op.on(), destination, detail::view_of(source));
  }
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::copy;
using gpu::from_matrix_gpu;
using gpu::to_matrix_gpu;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_MATRIX_COPY_HPP_
