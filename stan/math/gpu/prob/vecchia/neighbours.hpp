// Exact nearest neighbours on the host.
#ifndef STAN_MATH_GPU_PROB_VECCHIA_NEIGHBOURS_HPP_
#define STAN_MATH_GPU_PROB_VECCHIA_NEIGHBOURS_HPP_

#include <algorithm>
#include <cstdint>
#include <future>
#include <numeric>
#include <random>
#include <stdexcept>
#include <thread>
#include <utility>
#include <vector>

#include "stan/math/gpu/err/domain_errors.hpp"
#include "stan/math/gpu/matrix/eigen.hpp"
#include "stan/math/gpu/prob/vecchia/point_tree.hpp"
#include "stan/math/gpu/support/integers.hpp"

namespace stan::math::gpu::detail {

inline constexpr index most_neighbours = 256;
/** The most points times (neighbours + 1). */
inline constexpr index most_neighbour_entries = 1'000'000'000;

inline void require_neighbour_count(index points, index m) {
  if (m < 0 || (std::min)(m, points - 1) > most_neighbours)
    fail<std::invalid_argument>("the number of neighbours is ", m,
                                ", but must be from 0 to ", most_neighbours);
  if (points * ((std::min)(m, points - 1) + 1) > most_neighbour_entries) {
    fail<std::invalid_argument>(
        points, " points with ", m, " neighbours are past the limit of ",
        most_neighbour_entries, " for points times (neighbours + 1)");
  }
}

/** Points, given as rows, as finite columns of doubles. */
template <typename Derived>
column_major<double> point_columns(const char* name,
                                   const Eigen::DenseBase<Derived>& X) {
  column_major<double> points =
      X.derived().matrix().template cast<double>().transpose();
  require_finite_on_host(name, points.transpose());
  return points;
}

/** 0 to n - 1, shuffled by Fisher and Yates's method, alike on all platforms.
 */
inline std::vector<int> shuffled_order(index n, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<int> order(n);
  std::iota(order.begin(), order.end(), 0);
  for (index i = n - 1; i > 0; --i)
    std::swap(order[i], order[random() % (i + 1)]);
  return order;
}

/** Calls `work(first, end)` on parts of 0 to n, on all cores. */
template <typename Work>
void in_parallel(index n, Work work) {
  const index cores = (std::max)(std::thread::hardware_concurrency(), 1U);
  const index part = (std::max)(ceil_div(n, cores), index{1024});
  std::vector<std::future<void>> others;
  for (index first = part; first < n; first += part)
    others.push_back(std::async(std::launch::async, work, first,
                                (std::min)(first + part, n)));
  work(index{0}, (std::min)(part, n));
  for (auto& other : others) other.get();
}

/** Column i has the m nearest points that come before point i in `order`, and
 * then -1. */
template <typename Order>
column_major<int> earlier_neighbours(const column_major<double>& points,
                                     const Order& order, int m) {
  const Eigen::Index n = points.cols();
  column_major<int> table = column_major<int>::Constant(m, n, -1);
  column_major<double> ordered(points.rows(), n);
  for (Eigen::Index i = 0; i < n; ++i) ordered.col(i) = points.col(order[i]);
  const point_tree tree(ordered);
  in_parallel(n, [&](index first, index last) {
    for (index a = first; a < last; ++a) {
      const int i = tree.numbers()[a];
      int* next = table.col(order[i]).data();
      for (const auto& point : tree.nearest(ordered.col(i).data(), m, i))
        *next++ = order[point.second];
    }
  });
  return table;
}

/** Column j has the m points that are nearest to column j of `targets`. */
template <typename Targets>
column_major<int> nearest_neighbours(const column_major<double>& points,
                                     const Targets& targets, int m) {
  column_major<int> table(m, targets.cols());
  if (m == 0) return table;
  const point_tree tree(points);
  in_parallel(targets.cols(), [&](index first, index last) {
    for (auto j = static_cast<Eigen::Index>(first); j < last; ++j) {
      int* next = &table(0, j);
      for (const auto& point : tree.nearest(targets.col(j).data(), m,
                                            static_cast<int>(points.cols())))
        *next++ = point.second;
    }
  });
  return table;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU_PROB_VECCHIA_NEIGHBOURS_HPP_
