// The operands of a function of batches: at least one batch, and any plain
// matrices, which all items share.
#ifndef STAN_MATH_GPU_FUN_BATCH_OPERANDS_HPP_
#define STAN_MATH_GPU_FUN_BATCH_OPERANDS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <optional>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include "stan/math/gpu/matrix/batch_gpu.hpp"

namespace stan::math::gpu::detail {

template <typename M>
inline constexpr bool is_batch_gpu = false;
template <typename T>
inline constexpr bool is_batch_gpu<batch_gpu<T>> = true;

/** Result, if M are such operands of one precision T. */
template <typename Result, typename T, typename... M>
using if_batched =
    std::enable_if_t<(is_batch_gpu<M> || ...) &&
                         ((is_batch_gpu<M> ||
                           std::is_base_of_v<view_gpu<T>, M>)&&...),
                     Result>;

/** A batch for a batch, and a matrix for a shared operand. */
template <typename M>
using owner_like = std::conditional_t<is_batch_gpu<M>, M,
                                      basic_matrix_gpu<typename M::value_type>>;

/** Starts a function of batches, and checks that their counts agree. */
class batch_operation : public device_operation {
 public:
  template <typename... M>
  explicit batch_operation(const char* name, const M&... operands)
      : device_operation(name, view_of(operands)...) {
    (count_items(operands), ...);
  }

  index count() const { return count_.value_or(0); }

  /** Whether a result with items of this shape has no entries. */
  bool is_empty(index rows, index cols) const {
    return count() == 0 || rows == 0 || cols == 0;
  }

  /** A copy of A for each item. */
  template <typename T>
  view<T> copies(const view<T>& A) const {
    view<T> C = allocate_items<T>(on(), count(), A.rows, A.cols);
    assign(on(), C, A);
    return C;
  }

 private:
  template <typename M>
  void count_items(const M& A) {
    if constexpr (is_batch_gpu<M>) {
      if (count_ && *count_ != A.count())
        fail<std::invalid_argument>("the batches have ", *count_, " and ",
                                    A.count(),
                                    " items, but their counts must match");
      count_ = A.count();
    }
  }

  std::optional<index> count_;
};

/** Cuts `all` into as many items, of as many columns, as `like` has. */
template <typename T>
batch_gpu<T> cut_up(basic_matrix_gpu<T> all, const batch_gpu<T>& like) {
  if (like.count() == 0) return {0, all.rows(), like.cols()};
  return {std::move(all), like.count()};
}

/** Each item's column of a batch of columns, as a column of one matrix. */
template <typename T>
view<T> item_columns(const view<T>& v, index count) {
  view<T> all = v.item(0).left(count);
  all.col_stride = v.batch_stride;
  all.stored = {};
  return all;
}

/** A column with the sum of a formula of item_columns for each item. */
template <typename T>
basic_matrix_gpu<T> sum_by_item(stream& on, const formula<T>& f) {
  const view<T> sums = allocate<T>(on, f.views().front().cols, 1);
  sum_columns(on, sums.transpose(), f);
  return adopt(sums);
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_FUN_BATCH_OPERANDS_HPP_
