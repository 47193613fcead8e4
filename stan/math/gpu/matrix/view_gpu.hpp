#ifndef STAN_MATH_GPU_MATRIX_VIEW_GPU_HPP_
#define STAN_MATH_GPU_MATRIX_VIEW_GPU_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <cstdint>
#include <type_traits>
#include <utility>

#include "stan/math/gpu/core/view.hpp"
#include "stan/math/gpu/err/shape_checks.hpp"
#include "stan/math/gpu/expr/graph/leaves.hpp"
#include "stan/math/gpu/expr/host_copy.hpp"
#include "stan/math/gpu/matrix/context/current_stream.hpp"

namespace stan::math::gpu {

/** A part of a matrix. */
enum class TriangularViewGPU { Lower, Upper, Entire };

/** Which triangle is copied onto the other. */
enum class TriangularMapGPU { UpperToLower, LowerToUpper };

template <typename T>
class array_gpu;
template <typename T>
class basic_matrix_gpu;

namespace detail {

struct access;

constexpr band band_of(TriangularViewGPU part) {
  return part == TriangularViewGPU::Lower   ? band::lower()
         : part == TriangularViewGPU::Upper ? band::upper()
                                            : band{};
}

}  // namespace detail

/**
 * Read access to a device matrix or a part of one. Matrices and writable views
 * derive from it, so every function takes them all. A view costs nothing and
 * keeps its buffer alive. Indices count from 0.
 * @tparam T double or float
 */
template <typename T>
class view_gpu {
  static_assert(std::is_same_v<T, double> || std::is_same_v<T, float>,
                "device matrices hold double or float");

 public:
  /** The type of an entry. */
  using value_type = T;

  /** Another view of the same entries. */
  view_gpu(const view_gpu&) = default;
  view_gpu& operator=(const view_gpu&) = delete;

  /** The number of rows. */
  std::int64_t rows() const { return view_.rows; }
  /** The number of columns. */
  std::int64_t cols() const { return view_.cols; }
  /** The number of entries. */
  std::int64_t size() const { return rows() * cols(); }

  /** The `height` x `width` block whose first entry is (i, j). */
  view_gpu block(std::int64_t i, std::int64_t j, std::int64_t height,
                 std::int64_t width) const {
    const detail::operation op("block");
    detail::require_block(*this, i, j, height, width);
    return view_gpu(view_.block(i, j, height, width));
  }

  /** Row i. */
  view_gpu row(std::int64_t i) const {
    const detail::operation op("row");
    return block(i, 0, 1, cols());
  }

  /** Column j. */
  view_gpu col(std::int64_t j) const {
    const detail::operation op("col");
    return block(0, j, rows(), 1);
  }

  /** `count` entries of a row or column vector, from number `first`. */
  view_gpu segment(std::int64_t first, std::int64_t count) const {
    const detail::operation op("segment");
    detail::require_vector("the matrix", *this, size());
    return cols() == 1 ? block(first, 0, count, 1)
                       : block(0, first, rows(), count);
  }

  /** The first `count` entries of a vector. */
  view_gpu head(std::int64_t count) const {
    const detail::operation op("head");
    return segment(0, count);
  }

  /** The last `count` entries of a vector. */
  view_gpu tail(std::int64_t count) const {
    const detail::operation op("tail");
    return segment(count < 0 ? 0 : size() - count, count);
  }

  /** Entry (i, j). It waits for the device, so download a matrix to read many.
   */
  T operator()(std::int64_t i, std::int64_t j) const;

  /** Entry i of a vector. */
  T operator()(std::int64_t i) const {
    const detail::operation op("operator()");
    return segment(i, 1)(0, 0);
  }

  /** Starts a lazy entry-by-entry formula. */
  array_gpu<T> array() const {
    return array_gpu<T>(detail::graph::entries_of(view_));
  }

  /** A copy in the precision U. */
  template <typename U>
  basic_matrix_gpu<U> cast() const;

  /** The diagonal, as a column. */
  view_gpu diagonal() const { return view_gpu(view_.diagonal()); }

  /** The transpose. */
  view_gpu transpose() const { return view_gpu(view_.transpose()); }

  /** A triangle with its diagonal. The rest counts as zero and is never read.
   */
  template <TriangularViewGPU Part>
  view_gpu triangular() const {
    return view_gpu(view_.within(detail::band_of(Part)));
  }

  /**
   * The OpenCL buffer, for a kernel of one's own on `opencl_context.queue()`;
   * null for an empty matrix. Entry (i, j) is its number offset() + i *
   * inner_stride() + j * outer_stride(). Asking for it counts as a write by
   * this thread's stream, so ask again after another stream has used it.
   */
  const cl::Buffer& buffer() const {
    static const auto* none = new cl::Buffer;
    if (!view_.memory) return *none;
    if (!detail::is_forked_child()) {
      publish(view_.memory);
      view_.memory->will_be_written(detail::stream_for(view_.memory->owner()));
    }
    return view_.memory->buffer();
  }
  /** The place of entry (0, 0) in buffer(), in entries. */
  std::int64_t offset() const { return view_.offset; }
  /** The entries from one row to the next; 1 for a matrix. */
  std::int64_t inner_stride() const { return view_.row_stride; }
  /** The entries from one column to the next. */
  std::int64_t outer_stride() const { return view_.col_stride; }

 protected:
  /// @cond
  friend struct detail::access;
  explicit view_gpu(detail::view<T> entries) : view_(std::move(entries)) {}
  detail::view<T> view_;
  /// @endcond
};

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::TriangularMapGPU;
using gpu::TriangularViewGPU;
using gpu::view_gpu;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_MATRIX_VIEW_GPU_HPP_
