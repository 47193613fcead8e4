// Exact nearest neighbours on the host, by Eigen's k-d tree of bounding boxes.
#ifndef STAN_MATH_GPU_PROB_VECCHIA_NEIGHBOURS_HPP_
#define STAN_MATH_GPU_PROB_VECCHIA_NEIGHBOURS_HPP_

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <future>
#include <limits>
#include <numeric>
#include <random>
#include <stdexcept>
#include <thread>
#include <utility>
#include <vector>

#include "stan/math/gpu/err/domain_errors.hpp"
#include "stan/math/gpu/matrix/eigen.hpp"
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

/** How distances are measured, and which coordinates the tree's boxes bound. */
struct search_space {
  explicit search_space(const column_major<double>& points) {
    if (points.size() == 0) return;
    const Eigen::VectorXd widths =
        points.rowwise().maxCoeff() / 2 - points.rowwise().minCoeff() / 2;
    const double widest = widths.maxCoeff();
    if (widest > 0)
      scale = std::ldexp(1.0, -std::clamp(std::ilogb(widest), -1000, 1000));
    // The tree cuts each of its coordinates in turn, which a narrow one wastes.
    for (int c = 0; c < widths.size(); ++c) {
      if (widths(c) > widest / 1000) coordinates.push_back(c);
    }
    std::stable_sort(coordinates.begin(), coordinates.end(),
                     [&](int a, int b) { return widths(a) > widths(b); });
  }

  double scale = 1;              ///< a power of two that keeps squares in range
  std::vector<int> coordinates;  ///< widest first
};

/** An index of the first `count` of some points, in boxes of Dim coordinates.
 */
template <int Dim>
class point_tree {
  using box = Eigen::AlignedBox<double, Dim>;
  using corner = Eigen::Matrix<double, Dim, 1>;
  using found = std::vector<std::pair<double, int>>;

 public:
  point_tree(const search_space& space, const column_major<double>& points,
             int count)
      : space_(space),
        points_(points),
        bounded_((std::min)(Dim, static_cast<int>(space.coordinates.size()))) {
    std::vector<int> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    std::vector<box, Eigen::aligned_allocator<box>> boxes;
    boxes.reserve(count);
    for (const int i : numbers)
      boxes.emplace_back(project(&points.data()[i * points.rows()]));
    tree_.init(numbers.begin(), numbers.end(), boxes.begin(), boxes.end());
  }

  /** The points from number `first` on, in an order that keeps close ones
   * together. */
  std::vector<int> points_from(int first) const {
    struct visitor {
      bool intersectVolume(const box& /*any*/) { return true; }
      bool intersectObject(int i) {
        if (i >= first) met.push_back(i);
        return false;
      }
      int first;
      std::vector<int> met;
    } all{first, {}};
    Eigen::BVIntersect(tree_, all);
    return std::move(all.met);
  }

  /** The m nearest to x of the points before number `end`, nearest first. */
  found nearest(const double* x, std::size_t m, int end) const {
    query q{*this, x, project(x), m, end, {}};
    q.best.reserve(m + 1);
    if (m > 0) Eigen::BVMinimize(tree_, q);
    return std::move(q.best);
  }

 private:
  /** What BVMinimize asks: it skips boxes beyond the m-th squared distance. */
  struct query {
    using Scalar = double;

    double minimumOnVolume(const box& b) const {
      const corner nearest = (b.min)().cwiseMax(place).cwiseMin((b.max)());
      const corner squares =
          ((nearest - place) * tree.space_.scale).cwiseAbs2();
      return capped(
          std::accumulate(squares.data(), squares.data() + tree.bounded_, 0.0));
    }

    double minimumOnObject(int i) {
      if (i < end) {
        const Eigen::Map<const Eigen::VectorXd> point(x, tree.points_.rows());
        const std::pair entry(
            capped(((tree.points_.col(i) - point) * tree.space_.scale)
                       .squaredNorm()),
            i);
        best.insert(std::upper_bound(best.begin(), best.end(), entry), entry);
        if (best.size() > m) best.pop_back();
      }
      return best.size() < m ? (std::numeric_limits<double>::max)()
                             : best.back().first;
    }

    static double capped(double square) { return (std::min)(square, 1e300); }

    const point_tree& tree;
    const double* x;
    corner place;
    std::size_t m;
    int end;
    found best;
  };

  /** With fewer coordinates than Dim, they repeat. */
  corner project(const double* x) const {
    corner place = corner::Zero();
    for (int c = 0; c < Dim && bounded_ > 0; ++c)
      place(c) = x[space_.coordinates[c % bounded_]];
    return place;
  }

  const search_space& space_;
  const column_major<double>& points_;
  int bounded_;
  Eigen::KdBVH<double, Dim, int> tree_;
};

/** Calls `use` with a tree of the first `count` points. */
template <typename Use>
void with_tree(const search_space& space, const column_major<double>& points,
               index count, Use use) {
  if (space.coordinates.size() <= 2)
    return use(point_tree<2>(space, points, static_cast<int>(count)));
  use(point_tree<6>(space, points, static_cast<int>(count)));
}

/**
 * Column i has the m nearest points that come before point i in `order`, and
 * then -1. Each tree has twice the points of the last and serves the new half,
 * so at least half of its points come before the one that asks.
 */
template <typename Order>
column_major<int> earlier_neighbours(const column_major<double>& points,
                                     const Order& order, int m) {
  const Eigen::Index n = points.cols();
  column_major<double> ordered(points.rows(), n);
  for (Eigen::Index i = 0; i < n; ++i) ordered.col(i) = points.col(order[i]);
  const search_space space(ordered);
  column_major<int> table = column_major<int>::Constant(m, n, -1);
  for (Eigen::Index end = n; end > 1 && m > 0; end /= 2) {
    with_tree(space, ordered, end, [&](const auto& tree) {
      const std::vector<int> asking =
          tree.points_from(static_cast<int>(end / 2));
      in_parallel(static_cast<index>(asking.size()), [&](index first,
                                                         index last) {
        for (index a = first; a < last; ++a) {
          const int i = asking[a];
          int* next = &table(0, order[i]);
          for (const auto& point : tree.nearest(ordered.col(i).data(), m, i))
            *next++ = order[point.second];
        }
      });
    });
  }
  return table;
}

/** Column j has the m points that are nearest to column j of `targets`. */
template <typename Targets>
column_major<int> nearest_neighbours(const column_major<double>& points,
                                     const Targets& targets, int m) {
  column_major<int> table(m, targets.cols());
  if (m == 0) return table;
  const search_space space(points);
  with_tree(space, points, points.cols(), [&](const auto& tree) {
    in_parallel(targets.cols(), [&](index first, index last) {
      for (auto j = static_cast<Eigen::Index>(first); j < last; ++j) {
        int* next = &table(0, j);
        for (const auto& point : tree.nearest(targets.col(j).data(), m,
                                              static_cast<int>(points.cols())))
          *next++ = point.second;
      }
    });
  });
  return table;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU_PROB_VECCHIA_NEIGHBOURS_HPP_
