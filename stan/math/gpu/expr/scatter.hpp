// Sums of rows by group, in a fixed order and without atomics.
#ifndef STAN_MATH_GPU_EXPR_SCATTER_HPP_
#define STAN_MATH_GPU_EXPR_SCATTER_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

#include "stan/math/gpu/expr/host_copy.hpp"
#include "stan/math/gpu/expr/reduce.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* scatter_source =
#include "stan/math/gpu/expr/scatter.cl"
    ;  // NOLINT(whitespace/semicolon)

inline view<int> send_indices(stream& on, const std::vector<int>& indices) {
  view<int> column = allocate<int>(on, static_cast<index>(indices.size()), 1);
  upload(on, column, indices.data(), column.rows);
  return column;
}

/** A group for each row, from 0. Threads may share one. */
class grouping {
 public:
  /** Whether it is worth listing each group's rows. */
  enum class used { once, often };

  /** The indices are a column, and all below `groups`. */
  grouping(view<int> indices, index groups, used how)
      : indices_(std::move(indices)), groups_(groups), how_(how) {}

  const view<int>& indices() const { return indices_; }
  index groups() const { return groups_; }

  /** Row g of C = the sum of V's rows in group g. C has a row for each group,
   * and may have more. */
  template <typename T>
  void scatter_add(stream& on, const view<T>& C, const view<T>& V) const {
    if (C.rows > groups_) fill(on, C.below(groups_), 0);
    if (groups_ == 0 || C.empty()) return;
    indices_.memory->will_be_read(on);
    constexpr index few_groups = 32;
    if (how_ == used::once && groups_ <= few_groups && V.cols == 1) {
      return sum_columns(on, C.top(groups_).transpose(),
                         {"x0 == j ? x1 : 0", indices_.repeat(groups_),
                          full(on, V).repeat(groups_)});
    }
    if (const std::lock_guard<std::mutex> lock(listing_); levels_.empty())
      list_rows(on);
    order_.memory->will_be_read(on);
    view<T> terms = V;
    for (const level& l : levels_) {
      kernel& k = kernel_for(
          on, kernel_spec::of<T>("scatter_add", {view_source, scatter_source},
                                 on.device().group));
      const int lanes = (std::min)(l.lanes, k.group);
      const index pieces = l.pieces.rows / 2,
                  groups = ceil_div(pieces * lanes, k.group);
      const view<T> partials = allocate<T>(on, l.partials, C.cols);
      l.pieces.memory->will_be_read(on);
      launch(on, k, groups * C.cols, C, partials, terms, order_.buffer(),
             int{&l == levels_.data()}, l.pieces.buffer(), narrow(pieces),
             narrow(groups), lanes);
      terms = partials;
    }
  }

 private:
  /**
   * One launch. It sums pieces of the groups' lists, so that one huge group is
   * as quick as many small ones. A group that has several pieces is a shorter
   * list at the next level.
   */
  struct level {
    view<int> pieces;  ///< as scatter.cl describes
    int lanes;
    index partials;
  };

  struct list {
    int group;
    int length;
  };

  /** Cuts lists that follow each other into pieces, and leaves those for the
   * next level. */
  static level cut(stream& on, std::vector<list>& lists) {
    index terms = 0, filled = 0;
    for (const list& l : lists) {
      terms += l.length;
      filled += l.length > 0 ? 1 : 0;
    }
    const int lanes = power_of_two_for(terms / (std::max)(filled, index{1}) / 8,
                                       256),
              longest = 16 * lanes;
    std::vector<int> pieces;
    std::vector<list> next;
    int start = 0, partials = 0;
    for (const list& l : lists) {
      const auto count =
          static_cast<int>((std::max)(ceil_div(l.length, longest), index{1}));
      for (int k = 0; k < count; ++k)
        pieces.insert(pieces.end(), {start + k * longest,
                                     count == 1 ? l.group : -++partials});
      if (count > 1) next.push_back({l.group, count});
      start += l.length;
    }
    pieces.push_back(start);
    lists = std::move(next);
    return {send_indices(on, pieces), lanes, partials};
  }

  void list_rows(stream& on) const {
    const std::vector<int> group_of = download(on, indices_);
    std::vector<list> lists(groups_);
    for (const int g : group_of) ++lists[g].length;
    std::vector<int> next(groups_), order(group_of.size());
    for (int g = 0; g < groups_; ++g) {
      lists[g].group = g;
      next[g] = g == 0 ? 0 : next[g - 1] + lists[g - 1].length;
    }
    for (int i = 0; i < indices_.rows; ++i) order[next[group_of[i]]++] = i;
    std::vector<level> levels;
    while (!lists.empty()) levels.push_back(cut(on, lists));
    order_ = send_indices(on, order);
    levels_ = std::move(levels);
  }

  view<int> indices_;
  index groups_;
  used how_;
  mutable std::mutex listing_;  ///< the rest is made at first use
  mutable view<int> order_;     ///< the rows, group by group
  mutable std::vector<level> levels_;
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_EXPR_SCATTER_HPP_
