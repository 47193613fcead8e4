#ifndef STAN_MATH_GPU_MATRIX_BASIC_MATRIX_GPU_HPP_
#define STAN_MATH_GPU_MATRIX_BASIC_MATRIX_GPU_HPP_

#include "stan/math/gpu/support/config.hpp"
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
    const detail::device_operation op("matrix_gpu");
    if (allocate(op, rows, cols)) fill(op.on(), this->view_, 0);
  }

  /** Uploads any dense Eigen expression. */
  template <typename Derived>
  explicit basic_matrix_gpu(const Eigen::DenseBase<Derived>& A)
      : basic_matrix_gpu() {
    const detail::device_operation op("matrix_gpu");
    if (allocate(op, A.rows(), A.cols())) upload(op.on(), this->view_, A);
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
    const detail::device_operation op("matrix_gpu");
    if (static_cast<double>(rows) * static_cast<double>(cols) !=
        static_cast<double>(v.size())) {
      detail::fail<std::invalid_argument>(v.size(), " entries do not make a ",
                                          detail::shape(rows, cols), " matrix");
    }
    if (!allocate(op, rows, cols)) return;
    upload(op.on(), this->view_,
           Eigen::Map<const detail::column_major<Scalar>>(
               v.data(), detail::eigen_index(rows), detail::eigen_index(cols)));
  }

  /** Copies a view's entries. */
  basic_matrix_gpu(const view_gpu<T>& A)  // NOLINT(runtime/explicit)
      : basic_matrix_gpu() {
    *this = A;
  }

  /** Works out a formula. */
  template <typename U>
  basic_matrix_gpu(const array_gpu<U>& f)  // NOLINT(runtime/explicit)
      : basic_matrix_gpu() {
    *this = f;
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
    const detail::device_operation op("matrix_gpu", A);
    this->view_ = A.size() == 0 ? detail::empty_view<T>(A.rows(), A.cols())
                                : clone(op.on(), detail::view_of(A));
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

  /** Becomes a formula's value, of any shape. Older views keep the old entries.
   */
  template <typename U>
  basic_matrix_gpu& operator=(const array_gpu<U>& f) {
    if constexpr (detail::same_precision<T, U>())
      this->view_ = detail::evaluate("matrix_gpu", f);
    return *this;
  }

  /** Uploads an Eigen expression of any shape. Older views keep the old
   * entries. */
  template <typename Derived>
  basic_matrix_gpu& operator=(const Eigen::DenseBase<Derived>& A) {
    *this = basic_matrix_gpu(A);
    return *this;
  }

  using block_gpu<T>::swap;

  /** Exchanges memory and shape with B. */
  void swap(basic_matrix_gpu& B) noexcept { std::swap(this->view_, B.view_); }
  /** Exchanges the memory and shapes of two matrices. */
  friend void swap(basic_matrix_gpu& A, basic_matrix_gpu& B) noexcept {
    A.swap(B);
  }

 private:
  friend struct detail::access;
  explicit basic_matrix_gpu(detail::view<T> entries)
      : block_gpu<T>(std::move(entries)) {}

  /** Takes a shape, and tells whether it has entries to set. */
  bool allocate(const detail::device_operation& op, std::int64_t rows,
                std::int64_t cols) {
    this->view_ = detail::empty_view<T>(rows, cols);
    if (!this->view_.empty())
      this->view_ = detail::allocate<T>(op.on(), rows, cols);
    return !this->view_.empty();
  }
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

/// @cond
template <typename T>
T view_gpu<T>::operator()(std::int64_t i, std::int64_t j) const {
  const detail::device_operation op("operator()", *this);
  detail::require_block(*this, i, j, 1, 1);
  return download_entry(op.on(), view_, i, j);
}

template <typename T>
template <typename U>
basic_matrix_gpu<U> view_gpu<T>::cast() const {
  const detail::device_operation op("cast", *this);
  if (size() == 0) return {rows(), cols()};
  const detail::view<U> C = detail::allocate<U>(op.on(), rows(), cols());
  map(op.on(), C, detail::formula<std::common_type_t<T, U>>("x0", view_));
  return adopt(C);
}
/// @endcond

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::basic_matrix_gpu;
using gpu::matrix_gpu;
using gpu::matrix_gpu_f;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_MATRIX_BASIC_MATRIX_GPU_HPP_
