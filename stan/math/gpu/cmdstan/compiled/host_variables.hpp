// A model's variables on the host, as the tracer sees them.
#ifndef STAN_MATH_GPU_CMDSTAN_COMPILED_HOST_VARIABLES_HPP_
#define STAN_MATH_GPU_CMDSTAN_COMPILED_HOST_VARIABLES_HPP_

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "stan/math/gpu/cmdstan/resident/deferral.hpp"
#include "stan/math/gpu/cmdstan/trace/functions/call.hpp"

namespace stan::math::gpu::detail::resident {

namespace trace = graph::trace;

/** From so many turns or entries, a statement is worth a trace. */
inline double long_from() {
  const auto order = static_cast<double>(threshold::get().order);
  return (std::min)(order * order, 128.0);
}

inline index entries_in(const std::vector<int>& sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), index{1},
                         std::multiplies<>());
}

/** A variable that a statement reads, and how its trace holds it. */
struct host_variable {
  enum holding {
    data,       ///< of the model
    integers,   ///< whose values the trace is made for
    input,      ///< which each evaluation sends
    on_device,  ///< an input for each of its matrices
  };

  host_variable(const reference& r, bool has_vars)
      : of(r), seen(r.type->inspect(r.object)) {
    // Without variables, arrays of integers are likely to be random draws.
    const bool is_steady = has_vars || r.type->dimensions == 0;
    held =
        r.use == role::data || model_state::evaluation::data().has(seen.address)
            ? data
        : r.type->is_integer && is_steady ? integers
        : seen.is_on_device               ? on_device
                                          : input;
  }

  /** @throw graph::refusal */
  std::vector<double> values() const {
    std::vector<double> all(entries_in(seen.sizes));
    if (!of.type->read(of.object, {all.data()}, {seen.sizes.data()}))
      throw graph::refusal("an array's elements differ in size");
    return all;
  }

  /** The number of its matrices. */
  index matrices() const {
    return entries_in({seen.sizes.begin(), seen.sizes.end() - 2});
  }

  /** Adds all on which a trace depends. */
  void describe(std::vector<std::int64_t>& signature) const {
    signature.insert(
        signature.end(),
        {held, of.type->is_var, of.type->is_integer,
         held == data ? reinterpret_cast<std::intptr_t>(seen.address) : 0});
    signature.insert(signature.end(), seen.sizes.begin(), seen.sizes.end());
    if (held != integers) return;
    for (const double x : values())
      signature.push_back(static_cast<std::int64_t>(x));
  }

  const reference& of;
  outline seen;
  holding held;
};

/** A host variable is copied, as an input. */
struct capture {
  std::size_t reference;
  std::vector<int> sizes;
  std::vector<int> tables;
  bool is_on_device;
};

/** The tables of a model's variables. */
class variable_tables {
 public:
  explicit variable_tables(trace::array_algebra& kept) : A_(kept) {}

  /** An input's tables are new, and `inputs` gets their numbers. */
  trace::value value_of(const host_variable& x, std::vector<int>& inputs) {
    const variable_type& type = *x.of.type;
    const std::vector<int>& sizes = x.seen.sizes;
    const std::vector<int> of_matrix(
        sizes.end() - (x.held == x.on_device ? 2 : 0), sizes.end());
    if (x.held == x.input)
      inputs = {A_.add_table({graph::table::input, sizes, type.is_var})};
    for (index k = 0; x.held == x.on_device && k < x.matrices(); ++k)
      inputs.push_back(
          A_.add_table({graph::table::input, of_matrix, type.is_var}));
    const std::vector<int> tables =
        inputs.empty() ? std::vector<int>{fixed_table(x)} : inputs;

    const rewriter::shape element =
        type.element == form::number   ? rewriter::shape::scalar
        : type.element == form::column ? rewriter::shape::column
        : type.element == form::row    ? rewriter::shape::row
                                       : rewriter::shape::matrix;
    trace::dimensions all;
    for (const int n : sizes) all.push_back(A_.of_size(n));
    const std::vector<int> of_array(
        sizes.begin(),
        sizes.begin() + (x.held == x.on_device ? type.dimensions : 0));
    trace::value v = A_.array(
        {element, type.dimensions}, all,
        [=, &A = A_](const graph::indices& at) {
          const auto inner =
              at.begin() + static_cast<std::ptrdiff_t>(of_array.size());
          graph::indices each;
          for (const int t : tables)
            each.push_back(A.entry(t, {inner, at.end()}));
          return trace::one_of(each, A.place(of_array, {at.begin(), inner}));
        },
        type.is_integer);
    v.is_var = type.is_var;
    return v;
  }

 private:
  int fixed_table(const host_variable& x) {
    const variable_type& type = *x.of.type;
    const auto copied = [&] {
      return A_.add_table(
          graph::data_table(x.seen.sizes, x.values(), type.is_integer));
    };
    if (x.held != x.data || x.seen.address == nullptr) return copied();
    const auto known = of_data_.find({x.seen.address, x.seen.sizes});
    if (known != of_data_.end()) return known->second;
    // A vector's or a matrix's entries are already in a table's order.
    const std::shared_ptr<const double> in_place(
        std::shared_ptr<void>(), static_cast<const double*>(x.seen.address));
    const int made =
        type.dimensions > 0
            ? copied()
            : A_.add_table(graph::data_table(x.seen.sizes, in_place, false));
    return of_data_[{x.seen.address, x.seen.sizes}] = made;
  }

  trace::array_algebra& A_;
  std::map<std::pair<const void*, std::vector<int>>, int> of_data_;
};

}  // namespace stan::math::gpu::detail::resident

#endif  // STAN_MATH_GPU_IN_STAN
#endif  // STAN_MATH_GPU_CMDSTAN_COMPILED_HOST_VARIABLES_HPP_
