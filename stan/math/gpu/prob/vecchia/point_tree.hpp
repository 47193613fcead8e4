#ifndef STAN_MATH_GPU_PROB_VECCHIA_POINT_TREE_HPP_
#define STAN_MATH_GPU_PROB_VECCHIA_POINT_TREE_HPP_

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

#include "stan/math/gpu/matrix/eigen.hpp"
#include "stan/math/gpu/support/integers.hpp"

namespace stan::math::gpu::detail {

/**
 * A k-d tree of points, which are the columns of a matrix. Each node is cut at
 * the median of its own widest coordinate, and knows its earliest point. So
 * outliers, clusters and repeated points cost no more than even ones.
 */
class point_tree {
 public:
  /** A squared distance and a point. Of two equally near points, the earlier
   * one is less. */
  using candidate = std::pair<double, int>;

  explicit point_tree(const column_major<double>& points)
      : dimensions_(points.rows()), numbers_(points.cols()) {
    // This power of two leaves squares the most range.
    const double largest = points.size() > 0 ? points.cwiseAbs().maxCoeff() : 0;
    if (largest > 0)
      scale_ = std::ldexp(1.0, (std::min)(480 - std::ilogb(largest), 1000));
    points_ = scale_ * points;
    std::iota(numbers_.begin(), numbers_.end(), 0);
    if (!numbers_.empty()) add_node(0, static_cast<int>(numbers_.size()));
    for (Eigen::Index p = 0; p < points.cols(); ++p)
      points_.col(p) = scale_ * points.col(numbers_[p]);
  }

  /** The points' numbers, in an order that keeps close ones together. */
  const std::vector<int>& numbers() const { return numbers_; }

  /** The m nearest to x of the points before number `end`, nearest first. */
  std::vector<candidate> nearest(const double* x, std::size_t m,
                                 int end) const {
    query q{
        scale_ * Eigen::Map<const Eigen::VectorXd>(x, dimensions_), m, end, {}};
    q.best.reserve(m + 1);
    if (m > 0 && !nodes_.empty()) search(q, 0);
    return std::move(q.best);
  }

 private:
  static constexpr int leaf_points = 24;

  struct node {
    int first, last;  ///< places in numbers_; a leaf's are in rising order
    int earliest;
    int second_child;  ///< 0 for a leaf; the first child comes next
  };

  struct query {
    Eigen::VectorXd x;
    std::size_t m;
    int end;
    std::vector<candidate> best;

    bool admits(const candidate& c) const {
      return c.second < end && (best.size() < m || c < best.back());
    }
  };

  int add_node(int first, int last) {
    const auto own = static_cast<int>(nodes_.size());
    const auto begin = numbers_.begin() + first, end = numbers_.begin() + last;
    nodes_.push_back({first, last, *std::min_element(begin, end), 0});
    boxes_.resize(boxes_.size() + 2 * dimensions_);
    Eigen::Map<Eigen::VectorXd> low(boxes_.data() + 2 * dimensions_ * own,
                                    dimensions_),
        high(low.data() + dimensions_, dimensions_);
    low = high = points_.col(*begin);
    for (auto i = begin; i != end; ++i) {
      for (Eigen::Index c = 0; c < dimensions_; ++c) {
        low.data()[c] = (std::min)(low.data()[c], points_(c, *i));
        high.data()[c] = (std::max)(high.data()[c], points_(c, *i));
      }
    }
    if (last - first <= leaf_points) {
      std::sort(begin, end);
      return own;
    }
    const int middle = first + (last - first) / 2;
    if (dimensions_ > 0) {
      Eigen::Index widest = 0;
      (high - low).maxCoeff(&widest);
      std::nth_element(begin, numbers_.begin() + middle, end,
                       [&](int a, int b) {
                         return candidate(points_(widest, a), a) <
                                candidate(points_(widest, b), b);
                       });
    }
    add_node(first, middle);
    const int second = add_node(middle, last);
    nodes_[own].second_child = second;
    return own;
  }

  /** From the query to the box between two corners, which may be one point. */
  double squared_distance(const query& q, const double* low,
                          const double* high) const {
    const double* x = q.x.data();
    double sum = 0;
    for (Eigen::Index c = 0; c < dimensions_; ++c) {
      const double gap = x[c] - (std::min)((std::max)(x[c], low[c]), high[c]);
      sum += gap * gap;
    }
    return sum;
  }

  /** No point of the node is less than this. */
  candidate bound(const query& q, int k) const {
    const double* low = boxes_.data() + 2 * dimensions_ * k;
    return {squared_distance(q, low, low + dimensions_), nodes_[k].earliest};
  }

  void search(query& q, int k) const {
    const node& here = nodes_[k];
    if (here.second_child == 0) {
      for (int p = here.first; p < here.last && numbers_[p] < q.end; ++p) {
        const double* point = points_.data() + dimensions_ * p;
        const candidate c(squared_distance(q, point, point), numbers_[p]);
        if (!q.admits(c)) continue;
        q.best.insert(std::upper_bound(q.best.begin(), q.best.end(), c), c);
        if (q.best.size() > q.m) q.best.pop_back();
      }
      return;
    }
    std::pair sooner(bound(q, k + 1), k + 1),
        later(bound(q, here.second_child), here.second_child);
    if (later < sooner) std::swap(sooner, later);
    if (q.admits(sooner.first)) search(q, sooner.second);
    if (q.admits(later.first)) search(q, later.second);
  }

  Eigen::Index dimensions_;
  double scale_ = 1;
  std::vector<int> numbers_;
  column_major<double> points_;  ///< scaled, and in the order of numbers_
  std::vector<node> nodes_;
  std::vector<double>
      boxes_;  ///< for each node, its lowest corner and its highest
};

}  // namespace stan::math::gpu::detail
#endif  // STAN_MATH_GPU_PROB_VECCHIA_POINT_TREE_HPP_
