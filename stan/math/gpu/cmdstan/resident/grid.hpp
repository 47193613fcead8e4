// A double loop that fills a matrix, run for all (i, j) at once. The outer
// index i counts the grid's rows and the inner index j its columns.
#ifndef STAN_MATH_GPU_CMDSTAN_RESIDENT_GRID_HPP_
#define STAN_MATH_GPU_CMDSTAN_RESIDENT_GRID_HPP_

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <limits>
#include <stdexcept>
#include <string_view>
#include <utility>
#include <vector>

#include "stan/math/gpu/cmdstan/resident/argument.hpp"

namespace stan::math::gpu::detail::resident {

/** The indices by which the loop reads or writes a matrix. */
enum class at { ij, ji };

/** A scalar expression's value at every point of the grid. */
struct field {
  term values;
  bool is_integer = false;
};

/** a / b, where the loop may have a condition that keeps b from zero. */
template <typename A, typename B>
auto checked_divide(const A& a, const B& b) {
  if constexpr (std::is_integral_v<A> && std::is_integral_v<B>) require(b != 0);
  return a / b;
}

class grid {
 public:
  /**
   * The loop `for i in first:last, for j in bounds(i)`; false if the host
   * should run it. One that uses both [i, j] and [j, i] of a matrix that it
   * writes `mirrors`, and must keep to one triangle. One that `guesses` has the
   * host read what the loop may skip.
   */
  template <typename Bounds>
  bool span(int first, int last, const Bounds& bounds, bool mirrors,
            [[maybe_unused]] bool guesses) {
#ifdef STAN_NO_RANGE_CHECKS
    if (guesses) return false;
#endif
    std::vector<std::pair<int, int>> all;
    for (int i = first; i <= last; ++i) all.push_back(bounds(i));
    return span(first, std::move(all), mirrors);
  }

  /** Where the loop runs. */
  const field& inside() const { return *inside_; }

  /** What a variable holds before it is set. */
  template <typename T>
  field unset() const {
    using limits = std::numeric_limits<T>;
    return {term(limits::is_integer ? (limits::min)() : limits::quiet_NaN(),
                 rows_.count, cols_.count),
            limits::is_integer};
  }

  /** A value that depends on neither index. */
  template <typename T>
  field constant(const T& x) {
    if constexpr (is_real<T>) {
      return {term(x, rows_.count, cols_.count), std::is_integral_v<T>};
    } else {
      return {across(
          each({0, 1}, {true}, [&](int) { return stan::math::eval(x); }))};
    }
  }

  /** `f(i)`, which the host works out for each i. */
  template <typename F>
  field of_i(const F& f) {
    return {across(each(rows_, row_runs_, f)),
            std::is_integral_v<decltype(f(0))>};
  }

  template <typename F>
  field of_j(const F& f) {
    return {down(each(cols_, column_runs_, f)),
            std::is_integral_v<decltype(f(0))>};
  }

  /**
   * The sum of a formula of vectors. It runs `summand()` for each of their
   * components, for which they then stand.
   */
  template <typename F>
  field sum(const F& summand) {
    require(!component_);
    term total = constant(0.0).values;
    components_ = 0;
    for (component_ = 0; *component_ == 0 || *component_ < components_;
         ++*component_) {
      total = term("add", {total, summand().values});
      if (*component_ % 8 == 7) total = total.stored();
    }
    component_.reset();
    return {total};
  }

  /** Entries of a matrix, or of an array of vectors or of arrays. */
  template <typename X>
  field read(const X& x, at order) const {
    return {read(argument::of(x), order),
            std::is_integral_v<stan::scalar_type_t<X>>};
  }

  /** The table's operation of this name. */
  field apply(std::string_view name, const std::vector<field>& operands) const;

  /** A[order] = x where `mask` holds. */
  template <typename T>
  void write(matrix<T>& A, at order, const field& mask, const field& x) const {
    const auto [rows, cols] = block_at(order, A.rows(), A.cols());
    const bool everywhere =
        mask.values.is_uniform() && mask.values.number().value != 0;
    const term B = (everywhere ? x : apply("select", {mask, x, read(A, order)}))
                       .values.stored();
    A.set_block(rows, cols, order == at::ij ? B : transpose(B));
  }

 private:
  bool span(int first, std::vector<std::pair<int, int>> bounds, bool mirrors);

  /** f at each index, as a column. Where the loop never runs, f may be unsafe,
   * so the last value stands in; it always runs at the first. */
  template <typename F>
  term each(range indices, const std::vector<bool>& runs, const F& f) {
    using value = stan::plain_type_t<decltype(f(0))>;
    if constexpr (!form_of<std::vector<value>>()) {
      throw std::domain_error("the loop's operand is no number or vector");
    } else {
      std::vector<value> values;
      for (index k = 1; k <= indices.count; ++k)
        values.push_back(runs[k - 1]
                             ? value(f(static_cast<int>(indices.first + k)))
                             : values.back());
      const host_entries all = resident::gather(values);
      require(all.values.size() > 0);
      return is_real<value> ? to_device(all) : component_of(to_device(all));
    }
  }

  term component_of(const term& vectors);
  term across(const term& column) const {
    return repeat(column, rows_.count, cols_.count);
  }
  term down(const term& column) const { return across(transpose(column)); }
  std::pair<range, range> block_at(at order, index rows, index cols) const;
  term read(const argument& A, at order) const;

  range rows_ = {};
  range cols_ = {};
  std::vector<bool> row_runs_,
      column_runs_;  ///< whether the loop ever gets there
  std::optional<field> inside_;
  std::optional<index> component_;  ///< within a sum
  index components_ = 0;
};

}  // namespace stan::math::gpu::detail::resident

#endif  // STAN_MATH_GPU_IN_STAN
#endif  // STAN_MATH_GPU_CMDSTAN_RESIDENT_GRID_HPP_
