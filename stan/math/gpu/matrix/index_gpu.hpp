#ifndef STAN_MATH_GPU_MATRIX_INDEX_GPU_HPP_
#define STAN_MATH_GPU_MATRIX_INDEX_GPU_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <stdexcept>
#include <type_traits>
#include <vector>

#include "stan/math/gpu/err/domain_errors.hpp"
#include "stan/math/gpu/expr/scatter.hpp"
#include "stan/math/gpu/matrix/device_operation.hpp"
#include "stan/math/gpu/matrix/eigen.hpp"

namespace stan::math::gpu {

/**
 * A group for each row of some data, counted from 0, on the device. Make it
 * once and use it in every gradient: its first scatter lists the rows of each
 * group. Copies share its memory, and so may threads.
 */
class index_gpu {
 public:
  /** No rows. */
  index_gpu() = default;

  /** Uploads whole numbers. @throw std::invalid_argument if one is negative, or
   * no matrix has such a row */
  template <typename Integer,
            std::enable_if_t<std::is_integral_v<Integer>, int> = 0>
  explicit index_gpu(const std::vector<Integer>& indices) {
    take(indices, static_cast<std::int64_t>(indices.size()));
  }

  /** The same from a list. */
  explicit index_gpu(std::initializer_list<int> indices)
      : index_gpu(std::vector<int>(indices)) {}

  /** The same from an Eigen vector. */
  template <
      typename Derived,
      std::enable_if_t<std::is_integral_v<typename Derived::Scalar>, int> = 0>
  explicit index_gpu(const Eigen::DenseBase<Derived>& indices) {
    const detail::operation op("index_gpu");
    detail::require_vector("the index", indices, indices.size());
    const typename Derived::PlainObject plain = indices;
    take(plain.data(), plain.size());
  }

  /** The number of rows. */
  std::int64_t size() const { return rows_ ? rows_->indices().rows : 0; }
  /** One more than the largest index. */
  std::int64_t groups() const { return rows_ ? rows_->groups() : 0; }

  /// @cond
  /** For a matrix that has this many rows. It is null if the index is empty. */
  friend const std::shared_ptr<const detail::grouping>& grouping_for(
      const detail::device_operation& op, const index_gpu& group,
      std::int64_t rows) {
    if (!group.rows_) return group.rows_;
    op.reads(group.rows_->indices());
    if (group.groups() <= rows) return group.rows_;
    const std::vector<int> all = download(op.on(), group.rows_->indices());
    const auto first =
        std::find_if(all.begin(), all.end(), [&](int g) { return g >= rows; });
    detail::fail<std::invalid_argument>(
        detail::entry_name("group", first - all.begin()), " is ", *first,
        ", but must be below ", rows,
        ", the number of rows. Indices count from 0");
  }
  /// @endcond

 private:
  template <typename Indices>
  void take(const Indices& given, std::int64_t count) {
    const detail::device_operation op("index_gpu");
    std::vector<int> indices(count);
    for (std::int64_t i = 0; i < count; ++i) {
      if (static_cast<std::uint64_t>(given[i]) >= detail::largest_extent) {
        detail::fail<std::invalid_argument>(
            detail::entry_name("group", i), " is ", +given[i],
            ", but must be from 0 to ", detail::largest_extent - 1);
      }
      indices[i] = static_cast<int>(given[i]);
    }
    if (count == 0) return;
    rows_ = std::make_shared<const detail::grouping>(
        send_indices(op.on(), indices),
        *std::max_element(indices.begin(), indices.end()) + 1,
        detail::grouping::used::often);
  }

  std::shared_ptr<const detail::grouping> rows_;
};

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::index_gpu;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_MATRIX_INDEX_GPU_HPP_
