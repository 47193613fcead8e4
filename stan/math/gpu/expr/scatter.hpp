// Sums of rows by group, in a fixed order and without atomics.
#ifndef STAN_MATH_GPU_EXPR_SCATTER_HPP_
#define STAN_MATH_GPU_EXPR_SCATTER_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <memory>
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

/** For each group, a list of the rows that it sums. Threads may share one. */
class row_lists {
 public:
  /** A row, and a group that it is in, from 0. */
  struct member {
    int row;
    int group;
  };

  /** `each(f)` calls f with every member, and does the same each time. */
  template <typename Each>
  row_lists(stream& on, index groups, Each each) {
    std::vector<list> lists(groups);
    each([&](member m) { ++lists[m.group].length; });
    std::vector<int> next(groups);
    index members = 0;
    for (int g = 0; g < groups; ++g) {
      lists[g].group = g;
      next[g] = narrow(members);
      members += lists[g].length;
    }
    std::vector<int> order(narrow((std::max)(members, index{1})));
    each([&](member m) { order[next[m.group]++] = m.row; });
    order_ = send_indices(on, order);
    while (!lists.empty()) levels_.push_back(cut(on, lists));
  }

  /** Row g of C = the sum of V's rows in list g. */
  template <typename T>
  void sum(stream& on, const view<T>& C, const view<T>& V) const {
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

  view<int> order_;  ///< the rows, group by group
  std::vector<level> levels_;
};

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
    if (const std::lock_guard<std::mutex> lock(listing_); !lists_) {
      const std::vector<int> group_of = download(on, indices_);
      lists_ = std::make_unique<row_lists>(on, groups_, [&](const auto& f) {
        for (int i = 0; i < indices_.rows; ++i) f({i, group_of[i]});
      });
    }
    lists_->sum(on, C, V);
  }

 private:
  view<int> indices_;
  index groups_;
  used how_;
  mutable std::mutex listing_;
  mutable std::unique_ptr<row_lists> lists_;  ///< made at first use
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_EXPR_SCATTER_HPP_
