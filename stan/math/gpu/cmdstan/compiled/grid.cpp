// The parts of a lifted loop that are the same for all models.
#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <algorithm>
#include <numeric>
#include <string_view>
#include <utility>
#include <vector>

#include "stan/math/gpu/cmdstan/operation_names.hpp"
#include "stan/math/gpu/cmdstan/resident/grid.hpp"

namespace stan::math::gpu::detail::resident {

field grid::apply(std::string_view name,
                  const std::vector<field>& operands) const {
  std::vector<term> values;
  bool all_integers = true;
  for (const field& x : operands) {
    values.push_back(x.values);
    all_integers &= x.is_integer;
  }
  if (name == "divide" && all_integers) name = "quotient";
  const graph::gives result = operation_for_stan(name)->result;
  return {term(name, std::move(values)),
          result != graph::gives::reals &&
              (result != graph::gives::integers_of_integers || all_integers)};
}

bool grid::span(int first, std::vector<std::pair<int, int>> bounds,
                bool mirrors) {
  const auto runs = [](std::pair<int, int> b) { return b.first <= b.second; };
  bounds.erase(std::find_if(bounds.rbegin(), bounds.rend(), runs).base(),
               bounds.end());
  const auto start = std::find_if(bounds.begin(), bounds.end(), runs);
  first += start - bounds.begin();
  bounds.erase(bounds.begin(), start);
  if (bounds.empty()) return false;

  auto [left, right] = bounds[0];
  bool is_rectangle = true, is_lower = true, is_upper = true;
  for (std::size_t k = 0; k < bounds.size(); ++k) {
    is_rectangle &= bounds[k] == bounds[0];
    if (!runs(bounds[k])) continue;
    const int i = first + static_cast<int>(k);
    left = (std::min)(left, bounds[k].first);
    right = (std::max)(right, bounds[k].second);
    is_lower &= bounds[k].second <= i;
    is_upper &= bounds[k].first >= i;
  }
  rows_ = {static_cast<index>(first) - 1, static_cast<index>(bounds.size())};
  cols_ = {static_cast<index>(left) - 1, static_cast<index>(right) - left + 1};
  if ((mirrors && !is_lower && !is_upper) ||
      !is_large(rows_.count, cols_.count))
    return false;
  estimate e;
  e.autodiff = 2 * time_of::making_a_var * rows_.count * cols_.count;
  e.transfers = 8 * time_to_move(rows_.count + cols_.count, true);
  e.entries = rows_.count * cols_.count;
  e.steps = 8;
  if (!goes_to_device(e)) return false;

  row_runs_.assign(rows_.count, false);
  std::vector<int> entering(cols_.count +
                            1);  // less those that leave, at each column
  for (std::size_t k = 0; k < bounds.size(); ++k) {
    if (!runs(bounds[k])) continue;
    row_runs_[k] = true;
    ++entering[bounds[k].first - left];
    --entering[bounds[k].second - left + 1];
  }
  std::partial_sum(entering.begin(), entering.end(), entering.begin());
  column_runs_.assign(entering.begin(), entering.end() - 1);

  if (is_rectangle) {
    inside_ = constant(1);
  } else {
    const auto of_every_i = [&](const auto& f) {
      return field{across(each(rows_, std::vector<bool>(rows_.count, true), f)),
                   true};
    };
    const field j{down(each(cols_, std::vector<bool>(cols_.count, true),
                            [](int k) { return k; })),
                  true};
    inside_ = apply(
        "logical_and",
        {apply("logical_gte",
               {j, of_every_i([&](int i) { return bounds[i - first].first; })}),
         apply("logical_lte", {j, of_every_i([&](int i) {
                                 return bounds[i - first].second;
                               })})});
  }
  return true;
}

term grid::component_of(const term& vectors) {
  require(component_ && (components_ == 0 || components_ == vectors.cols()));
  components_ = vectors.cols();
  return block(vectors, {0, vectors.rows()}, {component_.value_or(0), 1});
}

std::pair<range, range> grid::block_at(at order, index rows, index cols) const {
  const auto part =
      order == at::ij ? std::pair(rows_, cols_) : std::pair(cols_, rows_);
  const auto fits = [](range r, index size) {
    return r.first >= 0 && r.first + r.count <= size;
  };
  require(fits(part.first, rows) && fits(part.second, cols));
  return part;
}

term grid::read(const argument& A, at order) const {
  const auto [rows, cols] = block_at(order, A.rows, A.cols);
  const term all = A.formula();
  if (all.is_uniform()) return term(all.number(), rows_.count, cols_.count);
  const term part = block(all, rows, cols);
  return order == at::ij ? part : transpose(part);
}

}  // namespace stan::math::gpu::detail::resident

#endif  // STAN_MATH_GPU_IN_STAN
