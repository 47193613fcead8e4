#ifndef STAN_MATH_GPU_MATRIX_BLOCK_GPU_HPP_
#define STAN_MATH_GPU_MATRIX_BLOCK_GPU_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <cstdint>
#include <utility>

#include "stan/math/gpu/matrix/array_gpu.hpp"
#include "stan/math/gpu/matrix/device_operation.hpp"
#include "stan/math/gpu/matrix/eigen_transfer.hpp"

namespace stan::math::gpu {

/**
 * A view that can be written through. Assigning to it copies entries, and gives
 * the right answer when source and destination overlap. Like a span, it is a
 * handle: one copied from a const block or a const matrix still writes to those
 * entries. Take a view_gpu for read access alone.
 * @tparam T double or float
 */
template <typename T>
class block_gpu : public view_gpu<T> {
 public:
  /** Another view of the same entries. */
  block_gpu(const block_gpu&) = default;

  /** Copies the entries of A, which must have the same shape. */
  block_gpu& operator=(const view_gpu<T>& A) {
    return update("assignment", "x1", A);
  }

  /** Copies the entries of A, which must have the same shape. */
  // NOLINTNEXTLINE: self-assignment is one more overlap
  block_gpu& operator=(const block_gpu& A) {
    update("assignment", "x1", A);
    return *this;
  }

  /** Uploads an Eigen expression of the same shape. */
  template <typename Derived>
  block_gpu& operator=(const Eigen::DenseBase<Derived>& A) {
    const detail::device_operation op("assignment");
    detail::require_same_shape("the destination", *this, "the source", A);
    op.writes(this->view_);
    if (this->size() > 0) detail::upload(op.on(), this->view_, A);
    return *this;
  }

  /** Works out a formula of the same shape into these entries, which it may
   * use. */
  template <typename U>
  block_gpu& operator=(const array_gpu<U>& f) {
    if constexpr (detail::same_precision<T, U>())
      assign_formula("assignment", this->view_, f);
    return *this;
  }

  /** Adds a formula in place. */
  template <typename U>
  block_gpu& operator+=(const array_gpu<U>& f) {
    return *this = array() + f;
  }
  /** Subtracts a formula in place. */
  template <typename U>
  block_gpu& operator-=(const array_gpu<U>& f) {
    return *this = array() - f;
  }

  /** Adds A in place. */
  block_gpu& operator+=(const view_gpu<T>& A) {
    return update("operator+=", "x0 + x1", A);
  }
  /** Subtracts A in place. */
  block_gpu& operator-=(const view_gpu<T>& A) {
    return update("operator-=", "x0 - x1", A);
  }
  /** Adds s to every entry. */
  block_gpu& operator+=(T s) { return update("operator+=", "x0 + s0", s); }
  /** Subtracts s from every entry. */
  block_gpu& operator-=(T s) { return update("operator-=", "x0 + s0", -s); }
  /** Multiplies every entry by s. */
  block_gpu& operator*=(T s) { return update("operator*=", "x0 * s0", s); }
  /** Divides every entry by s. */
  block_gpu& operator/=(T s) { return update("operator/=", "x0 / s0", s); }

  using view_gpu<T>::array;
  using view_gpu<T>::block;
  using view_gpu<T>::head;
  using view_gpu<T>::segment;
  using view_gpu<T>::tail;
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
  /** A writable part of a vector. */
  block_gpu segment(std::int64_t first, std::int64_t count) {
    return writable(view_gpu<T>::segment(first, count));
  }
  /** The writable start of a vector. */
  block_gpu head(std::int64_t count) {
    return writable(view_gpu<T>::head(count));
  }
  /** The writable end of a vector. */
  block_gpu tail(std::int64_t count) {
    return writable(view_gpu<T>::tail(count));
  }
  /** Starts a formula, which can also be assigned to, as in `A.array() *=
   * B.array()`. */
  writable_array_gpu<T> array() { return writable_array_gpu<T>(this->view_); }
  /** The writable diagonal. */
  block_gpu diagonal() { return writable(view_gpu<T>::diagonal()); }
  /** The writable transpose. */
  block_gpu transpose() { return writable(view_gpu<T>::transpose()); }

  /** Zeroes one triangle without the diagonal, or by default everything. */
  template <TriangularViewGPU Part = TriangularViewGPU::Entire>
  void zeros() {
    const detail::view<T>& A = this->view_;
    write(detail::device_operation("zeros"),
          Part == TriangularViewGPU::Lower   ? A.strictly_lower()
          : Part == TriangularViewGPU::Upper ? A.strictly_upper()
                                             : A,
          {"s0", 0.0});
  }

  /** Makes a square matrix symmetric by copying one triangle onto the other. */
  template <TriangularMapGPU Map = TriangularMapGPU::LowerToUpper>
  void triangular_transpose() {
    const detail::device_operation op("triangular_transpose");
    detail::require_square("the matrix", *this);
    const detail::view<T>& A = this->view_;
    write(op,
          Map == TriangularMapGPU::LowerToUpper ? A.strictly_upper()
                                                : A.strictly_lower(),
          {"x0", A.transpose()});
  }

  /** Copies the block of A at (A_i, A_j) to (this_i, this_j). */
  void sub_block(const view_gpu<T>& A, std::int64_t A_i, std::int64_t A_j,
                 std::int64_t this_i, std::int64_t this_j, std::int64_t height,
                 std::int64_t width) {
    const detail::operation op("sub_block");
    block(this_i, this_j, height, width) = A.block(A_i, A_j, height, width);
  }

  /**
   * Exchanges entries with B, as `swap` and `std::swap` do too.
   * @throw std::invalid_argument if their shapes differ
   */
  void swap(block_gpu B) {
    const detail::device_operation op("swap", *this, B);
    detail::require_same_shape("one block", *this, "the other", B);
    op.writes(this->view_);
    op.writes(B.view_);
    if (this->size() == 0) return;
    const detail::view<T> held = clone(op.on(), this->view_);
    assign(op.on(), this->view_, apart_from(op.on(), this->view_, B.view_));
    assign(op.on(), B.view_, held);
  }

  /** Exchanges the entries of two blocks that have no names, such as two rows.
   */
  friend void swap(block_gpu&& A, block_gpu&& B) { A.swap(B); }
  /** Exchanges the entries of two blocks. */
  friend void swap(block_gpu& A, block_gpu& B) { A.swap(B); }

 protected:
  /// @cond
  explicit block_gpu(detail::view<T> entries)
      : view_gpu<T>(std::move(entries)) {}
  /// @endcond

 private:
  friend struct detail::access;

  static void write(const detail::device_operation& op,
                    const detail::view<T>& C, const detail::formula<T>& f) {
    op.writes(C);
    if (!C.empty()) map(op.on(), C, f);
  }

  static block_gpu writable(const view_gpu<T>& part) {
    return block_gpu(detail::view_of(part));
  }

  block_gpu& update(const char* name, const char* formula,
                    const view_gpu<T>& B) {
    const detail::device_operation op(name, *this, B);
    detail::require_same_shape("the destination", *this, "the source", B);
    const detail::view<T>& A = this->view_;
    if (!A.empty())
      write(op, A, {formula, A, apart_from(op.on(), A, detail::view_of(B))});
    return *this;
  }

  block_gpu& update(const char* name, const char* formula, T s) {
    write(detail::device_operation(name), this->view_,
          {formula, this->view_, s});
    return *this;
  }
};

}  // namespace stan::math::gpu

/// @cond
// The general std::swap would keep a view where it needs a copy, and lose
// entries.
template <>
inline void std::swap(stan::math::gpu::block_gpu<double>& A,
                      stan::math::gpu::block_gpu<double>& B) noexcept(false) {
  A.swap(B);
}
template <>
inline void std::swap(stan::math::gpu::block_gpu<float>& A,
                      stan::math::gpu::block_gpu<float>& B) noexcept(false) {
  A.swap(B);
}
/// @endcond

namespace stan::math {
using gpu::block_gpu;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_MATRIX_BLOCK_GPU_HPP_
