// Stan's indices, to read a part of a value and to assign to one.
#ifndef STAN_MATH_GPU_CMDSTAN_TRACE_INDEXING_HPP_
#define STAN_MATH_GPU_CMDSTAN_TRACE_INDEXING_HPP_

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "stan/math/gpu/cmdstan/trace/context.hpp"

namespace stan::math::gpu::detail::graph::trace {

/** The entries that an index takes along one dimension. */
struct pick {
  std::optional<dimension>
      count;  ///< none for a single index, which drops the dimension
  std::function<node(arg)> place;  ///< of the k-th
};

using picks = std::vector<pick>;

inline node is_within(arg i, const dimension& d) {
  return (i >= 1) & (i <= d.size);
}

inline pick pick_one(context& c, const dimension& d, arg i) {
  c.require(is_within(i, d));
  return {{}, [i](arg) { return i; }};
}

inline pick pick_all(const dimension& d) {
  return {d, [](arg k) { return k; }};
}

inline pick pick_run(context& c, const dimension& d, arg first, arg count) {
  const node before = c.A(first - 1);
  c.require((count == 0) | ((before >= 0) & (before + count <= d.size)));
  return {c.dimension_of(count), [before](arg k) { return k + before; }};
}

inline pick pick_listed(context& c, const dimension& d, const value& list) {
  c.require_each(list.sizes,
                 [&](const indices& k) { return is_within(list(k), d); });
  return {list.sizes[0], [list](arg k) { return list({k}); }};
}

/** The part of a value that some picks take. They may stop before its last
 * dimension. */
class selection {
 public:
  selection(const value& x, picks taken)
      : picks_(std::move(taken)), type_{x.type.element} {
    while (picks_.size() < x.sizes.size())
      picks_.push_back(pick_all(x.sizes[picks_.size()]));
    for (const pick& p : picks_) {
      if (p.count) sizes_.push_back(*p.count);
    }
    const auto inner = picks_.begin() + x.type.dimensions;
    type_.dimensions = static_cast<int>(
        std::count_if(picks_.begin(), inner,
                      [](const pick& p) { return p.count.has_value(); }));
    const auto left = static_cast<int>(sizes_.size()) - type_.dimensions;
    if (left == 0) type_.element = shape::scalar;
    if (left == 1 && x.type.has_matrices())
      type_.element = inner->count ? shape::column : shape::row;
  }

  stan_type type() const { return type_; }
  const dimensions& sizes() const { return sizes_; }

  /** The indices in the whole of an entry of the part. */
  indices place(algebra& A, const indices& at) const {
    indices all;
    auto next = at.begin();
    for (const pick& p : picks_)
      all.push_back(A(p.place(p.count ? *next++ : node())));
    return all;
  }

 private:
  picks picks_;
  stan_type type_;
  dimensions sizes_;
};

inline value part_of(array_algebra& A, const value& x, const picks& taken) {
  const selection s(x, taken);
  value part = A.array(
      s.type(), s.sizes(),
      [=, &A](const indices& at) { return x(s.place(A, at)); }, x.is_integer);
  part.is_var = x.is_var;
  return part;
}

/** `x[taken] = y`, or `+=`. */
inline void assign(context& c, variable& x, const picks& taken, value y,
                   bool adds = false) {
  const selection s(x.first, taken);
  if (x.has_sizes) c.require_same(s.sizes(), y.sizes);
  if (taken.empty() && x.depth == c.loops.size() &&
      is_same(c.mask, x.declared_under)) {
    y.is_integer = x.first.is_integer;
    y.is_var = x.first.is_var;
    if (x.has_sizes) y.sizes = x.first.sizes;
    x = {y, x.depth, x.declared_under};
    return;
  }
  c.A.for_each(
      s.sizes(),
      [&](const indices& at, arg inside) {
        x.append({c.A.counters_of(at), c.A(c.mask & inside), s.place(c.A, at),
                  y(at), adds});
      },
      c.A.longest_unrolled);
}

}  // namespace stan::math::gpu::detail::graph::trace
#endif  // STAN_MATH_GPU_CMDSTAN_TRACE_INDEXING_HPP_
