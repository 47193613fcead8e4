// A Stan value, as a formula for its entry at any indices. Nothing is stored,
// so a long vector costs the tracer no more than a number.
#ifndef STAN_MATH_GPU_CMDSTAN_TRACE_VALUE_HPP_
#define STAN_MATH_GPU_CMDSTAN_TRACE_VALUE_HPP_

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "stan/math/gpu/cmdstan/rewriter/types.hpp"
#include "stan/math/gpu/expr/loops/fixed.hpp"

namespace stan::math::gpu::detail::graph::trace {

using rewriter::shape;
using rewriter::stan_type;

/** The size may differ between a loop's turns. The data fix it. */
struct dimension {
  node size;
  int most;
};

/** Those of the array, then the rows, then the columns. */
using dimensions = std::vector<dimension>;

inline std::vector<int> sizes_of(const dimensions& all) {
  std::vector<int> sizes;
  for (const dimension& d : all) sizes.push_back(d.most);
  return sizes;
}

inline double entries_in(const dimensions& all) {
  double count = 1;
  for (const dimension& d : all) count *= d.most;
  return count;
}

struct value {
  stan_type type;
  dimensions sizes;
  std::shared_ptr<const std::function<node(const indices&)>> entry;
  bool is_integer = false;
  bool is_var = false;  ///< by its C++ type, as Stan judges what is constant

  bool is_number() const { return sizes.empty(); }

  /** A number ignores the indices. */
  node operator()(const indices& at = {}) const { return (*entry)(at); }
};

/** No dimension or loop is written out for more turns than this. */
inline constexpr int longest_recursion = 128;

class array_algebra : public algebra {
 public:
  /** A dimension or a loop up to this length is written out, turn by turn. */
  int longest_unrolled = 16;

  dimension of_size(int n) { return {(*this)(n), n}; }

  value number(arg x, bool is_integer = false) {
    return {{shape::scalar},
            {},
            shared([x = (*this)(x)](const indices&) { return x; }),
            is_integer};
  }

  /** `f(indices)` is called once for each entry that is asked for. */
  template <typename F>
  value array(stan_type type, const dimensions& sizes, F f,
              bool is_integer = false) {
    if (sizes.empty()) return number(f(indices()), is_integer);
    return {type, sizes, shared(remembered{this, sizes, std::move(f)}),
            is_integer};
  }

  /** Calls `f(at, inside)` for indices that cover the dimensions. They are
   * constants for a short dimension, and a new counter for a long one. `inside`
   * says whether that entry exists. */
  template <typename F>
  void for_each(const dimensions& sizes, F f, int longest) {
    if (entries_in(sizes) == 0) return;
    std::vector<indices> all = {{}};
    for (const dimension& d : sizes) {
      const bool unrolls =
          d.most <= longest && static_cast<int>(all.size()) * d.most <=
                                   (std::max)(longest, 4 * longest_unrolled);
      const node k = unrolls ? node() : new_counter(d.most);
      std::vector<indices> longer;
      for (int i = 1; i <= (unrolls ? d.most : 1); ++i) {
        for (const indices& at : all)
          longer.emplace_back(at).push_back(unrolls ? (*this)(i) : k);
      }
      all = std::move(longer);
    }
    for (const indices& at : all) {
      node inside = 1;
      for (std::size_t d = 0; d < at.size(); ++d)
        inside = inside & (at[d] <= sizes[d].size);
      f(at, (*this)(inside));
    }
  }

  node sum_over(arg body, arg k) {
    const node x = (*this)(body);
    return (*this)(depends(x, k) ? total(x, k) : x * extent(k));
  }

  /** The sum of `f(at)` over all entries. */
  template <typename F>
  node sum(const dimensions& sizes, F f, int longest = 0) {
    node all = 0;
    for_each(
        sizes,
        [&](const indices& at, arg inside) {
          node term = select(inside, f(at), 0);
          for (arg k : at) term = is_constant(k) ? term : sum_over(term, k);
          all = (*this)(all + term);
        },
        (std::max)(longest, longest_unrolled));
    return (*this)(all);
  }

  /** `x = f(x, at)` for each entry in turn. */
  template <typename F>
  node fold(const dimensions& sizes, node x, F f) {
    if (entries_in(sizes) > longest_recursion)
      throw refusal(
          "it has a function that the device has only for short vectors");
    for_each(
        sizes,
        [&](const indices& at, arg inside) {
          x = (*this)(select(inside, f(x, at), x));
        },
        longest_recursion);
    return (*this)(x);
  }

 private:
  using entries = std::function<node(const indices&)>;

  static std::shared_ptr<const entries> shared(entries f) {
    return std::make_shared<const entries>(std::move(f));
  }

  struct remembered {
    array_algebra* A;
    dimensions sizes;
    entries formula;
    std::map<std::vector<const node_data*>, node> known = {};
    std::optional<int> in_table = {};

    node operator()(indices at) {
      std::vector<const node_data*> key;
      for (node& i : at) key.push_back((i = (*A)(i)).get());
      node& x = known[key];
      if (x) return x;
      x = (*A)(formula(at));
      // Sums that many rows would repeat, as in u[group], are worked out once.
      if (A->about(x).has_totals &&
          static_cast<double>(A->points(A->counters_of(at))) >
              2 * entries_in(sizes) &&
          tabulate())
        x = A->entry(in_table.value_or(0), at);
      return x;
    }

    bool tabulate() {
      if (in_table || sizes.size() > most_arguments)
        return in_table.has_value();
      indices at;
      for (const dimension& d : sizes) at.push_back(A->new_counter(d.most));
      const node x = (*A)(formula(at));
      const indices free = A->counters_of({x});
      if (!free.empty() && number_of(free[0]) < number_of(at[0])) return false;
      table t{table::summed, sizes_of(sizes), x->has_parameters};
      t.parts = {{at, A->place(t.sizes, at), x}};
      in_table = A->add_table(std::move(t));
      return true;
    }
  };
};

}  // namespace stan::math::gpu::detail::graph::trace
#endif  // STAN_MATH_GPU_CMDSTAN_TRACE_VALUE_HPP_
