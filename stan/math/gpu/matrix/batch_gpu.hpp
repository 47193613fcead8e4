#ifndef STAN_MATH_GPU_MATRIX_BATCH_GPU_HPP_
#define STAN_MATH_GPU_MATRIX_BATCH_GPU_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <cstdint>
#include <stdexcept>
#include <utility>
#include <vector>

#include "stan/math/gpu/matrix/copy.hpp"

namespace stan::math::gpu {

/**
 * Matrices of one shape in device memory, with value semantics. The functions
 * of batches work on all items in the same launches. Items count from 0.
 * @tparam T double or float
 */
template <typename T = double>
class batch_gpu {
 public:
  /** The type of an entry. */
  using value_type = T;

  /** No items. */
  batch_gpu() = default;

  /** `count` matrices of zeros. */
  batch_gpu(std::int64_t count, std::int64_t rows, std::int64_t cols)
      : count_(count), cols_(cols) {
    const detail::operation op("batch_gpu");
    detail::require_batch_size(count, rows, cols);
    all_ = basic_matrix_gpu<T>(rows, count * cols);
  }

  /**
   * Uploads Eigen matrices or vectors.
   * @throw std::invalid_argument if their shapes differ
   */
  template <typename Item, typename Allocator, typename = typename Item::Scalar>
  explicit batch_gpu(const std::vector<Item, Allocator>& items)
      : count_(static_cast<std::int64_t>(items.size())),
        cols_(items.empty() ? 0 : items[0].cols()) {
    const detail::operation op("batch_gpu");
    if (items.empty()) return;
    detail::column_major<T> all(items[0].rows(),
                                detail::eigen_index(count_ * cols_));
    for (Eigen::Index i = 0; i < count_; ++i) {
      const Item& item = items[i];
      if (item.rows() != all.rows() || item.cols() != cols_)
        detail::require_same_shape("item 0", items[0],
                                   detail::text("item ", i).c_str(), item);
      all.middleCols(i * item.cols(), item.cols()) =
          item.matrix().template cast<T>();
    }
    all_ = all;
  }

  /**
   * Cuts a matrix into `count` items that lie side by side.
   * @throw std::invalid_argument if its columns are no multiple of `count`
   */
  batch_gpu(basic_matrix_gpu<T> side_by_side, std::int64_t count)
      : all_(std::move(side_by_side)),
        count_(count),
        cols_(count > 0 ? all_.cols() / count : 0) {
    const detail::operation op("batch_gpu");
    detail::require_batch_size(count, rows(), cols_);
    if (count * cols_ != all_.cols())
      detail::fail<std::invalid_argument>(all_.cols(), " columns do not make ",
                                          count, " items of one shape");
  }

  /** An independent copy. */
  batch_gpu(const batch_gpu&) = default;
  /** Takes A's memory, and leaves it without items. */
  batch_gpu(batch_gpu&& A) noexcept { *this = std::move(A); }
  /** Becomes a copy of a batch of any shape. */
  batch_gpu& operator=(const batch_gpu&) = default;
  /** Takes A's memory, and leaves it without items. */
  batch_gpu& operator=(batch_gpu&& A) noexcept {
    all_ = std::move(A.all_);
    count_ = std::exchange(A.count_, 0);
    cols_ = std::exchange(A.cols_, 0);
    return *this;
  }

  /** The number of items. */
  std::int64_t count() const { return count_; }
  /** The rows of an item. */
  std::int64_t rows() const { return all_.rows(); }
  /** The columns of an item. */
  std::int64_t cols() const { return cols_; }

  /** Item i, as a view. */
  view_gpu<T> operator[](std::int64_t i) const {
    return matrix().block(0, first_column(i), rows(), cols_);
  }
  /** Item i, as a writable view. */
  block_gpu<T> operator[](std::int64_t i) {
    return all_.block(0, first_column(i), rows(), cols_);
  }

  /** All items side by side, as one view: for formulas, say. */
  view_gpu<T> matrix() const { return all_; }
  /** The same as a writable view. */
  block_gpu<T> matrix() { return all_.block(0, 0, rows(), all_.cols()); }

 private:
  std::int64_t first_column(std::int64_t i) const {
    const detail::operation op("batch_gpu");
    if (i < 0 || i >= count_)
      detail::fail<std::invalid_argument>("there is no item ", i,
                                          " (from 0) in a batch of ", count_);
    return i * cols_;
  }

  basic_matrix_gpu<T> all_;
  std::int64_t count_ = 0;
  std::int64_t cols_ = 0;
};

/// @cond
template <typename Item, typename Allocator>
batch_gpu(const std::vector<Item, Allocator>&)
    -> batch_gpu<detail::real_for<typename Item::Scalar>>;
/// @endcond

/** Uploads Eigen matrices of one shape: floats as they are, all else as
 * doubles. */
template <typename Item, typename Allocator>
batch_gpu<detail::real_for<typename Item::Scalar>> to_batch_gpu(
    const std::vector<Item, Allocator>& items) {
  const detail::operation op("to_batch_gpu");
  return batch_gpu<detail::real_for<typename Item::Scalar>>(items);
}

/** Downloads a batch, in one transfer. */
template <typename T>
std::vector<Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>> from_batch_gpu(
    const batch_gpu<T>& A) {
  const detail::operation op("from_batch_gpu");
  const detail::host_matrix<T> all = from_matrix_gpu(A.matrix());
  const Eigen::Index cols = detail::eigen_index(A.cols());
  std::vector<detail::host_matrix<T>> items(A.count());
  for (Eigen::Index i = 0; i < A.count(); ++i)
    items[i] = all.middleCols(i * cols, cols);
  return items;
}

namespace detail {

template <typename T>
view<T> view_of(const batch_gpu<T>& A) {
  return as_batch(view_of(A.matrix()), A.count(), A.cols());
}

/** Makes the result of allocate_items a batch. */
template <typename T>
batch_gpu<T> adopt_batch(const view<T>& items) {
  return {adopt(side_by_side(items)), items.count};
}

}  // namespace detail

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::batch_gpu;
using gpu::from_batch_gpu;
using gpu::to_batch_gpu;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_MATRIX_BATCH_GPU_HPP_
