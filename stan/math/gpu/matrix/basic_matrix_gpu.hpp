#ifndef STAN_MATH_GPU_MATRIX_BASIC_MATRIX_GPU_HPP_
#define STAN_MATH_GPU_MATRIX_BASIC_MATRIX_GPU_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <cstdint>
#include <stdexcept>
#include <type_traits>
#include <utility>
#include <vector>

#include "stan/math/gpu/matrix/block_gpu.hpp"

namespace stan::math::gpu {

/**
 * A dense column-major matrix in device memory, with value semantics. Its
 * columns are padded, and an empty one does not start OpenCL. A host source may
 * be changed or freed as soon as a constructor returns.
 * @tparam T double or float
 */
template <typename T>
class basic_matrix_gpu : public block_gpu<T> {
 public:
  /** A 0 x 0 matrix. */
  basic_matrix_gpu() : block_gpu<T>(detail::view<T>()) {}

  /** A matrix of zeros. */
  basic_matrix_gpu(std::int64_t rows, std::int64_t cols) : basic_matrix_gpu() {
    const detail::operation op("matrix_gpu");
    this->view_ = detail::zeros<T>(nullptr, rows, cols);
  }

  /** Uploads any dense Eigen expression. */
  template <typename Derived>
  explicit basic_matrix_gpu(const Eigen::DenseBase<Derived>& A)
      : basic_matrix_gpu() {
    const detail::operation op("matrix_gpu");
    this->view_ = detail::allocate<T>(nullptr, A.rows(), A.cols());
    detail::upload(this->view_, A);
  }

  /** Uploads a column vector. */
  template <typename Scalar,
            typename = std::enable_if_t<std::is_arithmetic_v<Scalar>>>
  explicit basic_matrix_gpu(const std::vector<Scalar>& v)
      : basic_matrix_gpu(v, static_cast<std::int64_t>(v.size()), 1) {}

  /** Uploads rows x cols entries, given column by column. */
  template <typename Scalar>
  basic_matrix_gpu(const std::vector<Scalar>& v, std::int64_t rows,
                   std::int64_t cols)
      : basic_matrix_gpu() {
    const detail::operation op("matrix_gpu");
    if (static_cast<double>(rows) * static_cast<double>(cols) !=
        static_cast<double>(v.size())) {
      detail::fail<std::invalid_argument>(v.size(), " entries do not make a ",
                                          detail::shape(rows, cols), " matrix");
    }
    this->view_ = detail::allocate<T>(nullptr, rows, cols);
    detail::upload(this->view_, Eigen::Map<const detail::host_matrix<Scalar>>(
                                    v.data(), rows, cols));
  }

  /** Copies a view's entries. */
  basic_matrix_gpu(const view_gpu<T>& A)  // NOLINT(runtime/explicit)
      : basic_matrix_gpu() {
    *this = A;
  }

  /** An independent copy. */
  // NOLINTNEXTLINE: copying the base would share its memory
  basic_matrix_gpu(const basic_matrix_gpu& A) : basic_matrix_gpu() {
    *this = A;
  }

  /** Takes A's memory, and leaves A as 0 x 0. */
  basic_matrix_gpu(basic_matrix_gpu&& A) noexcept
      : block_gpu<T>(std::exchange(A.view_, {})) {}

  /** Becomes a copy of A, of any shape. Older views keep the old entries. */
  basic_matrix_gpu& operator=(const view_gpu<T>& A) {
    const detail::operation op("matrix_gpu");
    this->view_ = detail::clone(detail::view_of(A));
    return *this;
  }

  /** Becomes a copy of A, of any shape. Older views keep the old entries. */
  basic_matrix_gpu& operator=(const basic_matrix_gpu& A) {
    if (this != &A) *this = static_cast<const view_gpu<T>&>(A);
    return *this;
  }

  /** Takes A's memory, and leaves A as 0 x 0. */
  basic_matrix_gpu& operator=(basic_matrix_gpu&& A) noexcept {
    this->view_ = std::exchange(A.view_, {});
    return *this;
  }

  /** Entry (i, j) is at i + j * outer_stride() in buffer(). */
  std::int64_t outer_stride() const { return this->view_.across; }

  /** The OpenCL buffer, for a kernel of one's own. It is null when empty. */
  const cl::Buffer& buffer() const {
    static const auto* none = new cl::Buffer;
    return this->view_.memory ? this->view_.memory->buffer() : *none;
  }

 private:
  friend struct detail::access;
  explicit basic_matrix_gpu(detail::view<T> entries)
      : block_gpu<T>(std::move(entries)) {}
};

/** A device matrix of doubles. */
using matrix_gpu = basic_matrix_gpu<double>;

/** A device matrix of floats. It also works on devices without fp64. */
using matrix_gpu_f = basic_matrix_gpu<float>;

namespace detail {

/** Makes freshly allocated memory a matrix. */
template <typename T>
basic_matrix_gpu<T> adopt(view<T> entries) {
  return access::wrap<basic_matrix_gpu<T>>(std::move(entries));
}

}  // namespace detail

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::basic_matrix_gpu;
using gpu::matrix_gpu;
using gpu::matrix_gpu_f;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_MATRIX_BASIC_MATRIX_GPU_HPP_
