#ifndef STAN_MATH_GPU_MATRIX_BLOCK_GPU_HPP_
#define STAN_MATH_GPU_MATRIX_BLOCK_GPU_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <cstdint>
#include <utility>

#include "stan/math/gpu/matrix/access.hpp"
#include "stan/math/gpu/matrix/host_transfer.hpp"

namespace stan::math::gpu {

/**
 * A view that can be written through. Assigning to it copies entries, and gives
 * the right answer when source and destination overlap.
 * @tparam T double or float
 */
template <typename T>
class block_gpu : public view_gpu<T> {
 public:
  /** Another view of the same entries. */
  block_gpu(const block_gpu&) = default;

  /** Copies the entries of A, which must have the same shape. */
  block_gpu& operator=(const view_gpu<T>& A) {
    return update("assignment", "b", A);
  }

  /** Copies the entries of A, which must have the same shape. */
  // NOLINTNEXTLINE: self-assignment is one more overlap
  block_gpu& operator=(const block_gpu& A) {
    update("assignment", "b", A);
    return *this;
  }

  /** Uploads an Eigen expression of the same shape. */
  template <typename Derived>
  block_gpu& operator=(const Eigen::DenseBase<Derived>& A) {
    const detail::operation op("assignment");
    detail::require_same_shape("the destination", *this, "the source", A);
    detail::upload(this->view_, A);
    return *this;
  }

  /** Adds A in place. */
  block_gpu& operator+=(const view_gpu<T>& A) {
    return update("operator+=", "a + b", A);
  }
  /** Subtracts A in place. */
  block_gpu& operator-=(const view_gpu<T>& A) {
    return update("operator-=", "a - b", A);
  }
  /** Adds s to every entry. */
  block_gpu& operator+=(T s) { return update("operator+=", "a + s", s); }
  /** Subtracts s from every entry. */
  block_gpu& operator-=(T s) { return update("operator-=", "a + s", -s); }
  /** Multiplies every entry by s. */
  block_gpu& operator*=(T s) { return update("operator*=", "a * s", s); }
  /** Divides every entry by s. */
  block_gpu& operator/=(T s) { return update("operator/=", "a / s", s); }

  using view_gpu<T>::block;
  using view_gpu<T>::col;
  using view_gpu<T>::diagonal;
  using view_gpu<T>::row;
  using view_gpu<T>::transpose;

  /** A writable block. */
  block_gpu block(std::int64_t i, std::int64_t j, std::int64_t height,
                  std::int64_t width) {
    return writable(view_gpu<T>::block(i, j, height, width));
  }
  /** A writable row. */
  block_gpu row(std::int64_t i) { return writable(view_gpu<T>::row(i)); }
  /** A writable column. */
  block_gpu col(std::int64_t j) { return writable(view_gpu<T>::col(j)); }
  /** The writable diagonal. */
  block_gpu diagonal() { return writable(view_gpu<T>::diagonal()); }
  /** The writable transpose. */
  block_gpu transpose() { return writable(view_gpu<T>::transpose()); }

  /** Zeroes one triangle without the diagonal, or by default everything. */
  template <TriangularViewGPU Part = TriangularViewGPU::Entire>
  void zeros() {
    const detail::operation op("zeros");
    const detail::view<T>& A = this->view_;
    detail::fill(Part == TriangularViewGPU::Lower   ? A.strictly_lower()
                 : Part == TriangularViewGPU::Upper ? A.strictly_upper()
                                                    : A,
                 0);
  }

  /** Makes a square matrix symmetric by copying one triangle onto the other. */
  template <TriangularMapGPU Map = TriangularMapGPU::LowerToUpper>
  void triangular_transpose() {
    const detail::operation op("triangular_transpose");
    detail::require_square("the matrix", *this);
    const detail::view<T>& A = this->view_;
    detail::assign(Map == TriangularMapGPU::LowerToUpper ? A.strictly_upper()
                                                         : A.strictly_lower(),
                   A.transpose());
  }

  /** Copies the block of A at (A_i, A_j) to (this_i, this_j). */
  void sub_block(const view_gpu<T>& A, std::int64_t A_i, std::int64_t A_j,
                 std::int64_t this_i, std::int64_t this_j, std::int64_t height,
                 std::int64_t width) {
    const detail::operation op("sub_block");
    block(this_i, this_j, height, width) = A.block(A_i, A_j, height, width);
  }

 protected:
  /// @cond
  explicit block_gpu(detail::view<T> entries)
      : view_gpu<T>(std::move(entries)) {}
  /// @endcond

 private:
  static block_gpu writable(const view_gpu<T>& part) {
    return block_gpu(detail::view_of(part));
  }

  block_gpu& update(const char* name, const char* formula,
                    const view_gpu<T>& B) {
    const detail::device_operation op(name, *this, B);
    detail::require_same_shape("the destination", *this, "the source", B);
    const detail::view<T>& A = this->view_;
    detail::map(A, formula, A, detail::apart_from(A, detail::view_of(B)));
    return *this;
  }

  block_gpu& update(const char* name, const char* formula, T s) {
    const detail::operation op(name);
    detail::map(this->view_, formula, this->view_, {}, s);
    return *this;
  }
};

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::block_gpu;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_MATRIX_BLOCK_GPU_HPP_
