// Stan's arrays of points.
#ifndef STAN_MATH_GPU_CMDSTAN_POINTS_HPP_
#define STAN_MATH_GPU_CMDSTAN_POINTS_HPP_

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "stan/math/gpu/err/shape_checks.hpp"
#include "stan/math/gpu/prob/vecchia/neighbours.hpp"

namespace stan::math::gpu::detail {

/** Reals or vectors as the rows of a matrix. */
template <typename Point>
Eigen::MatrixXd points_as_rows(const std::vector<Point>& x) {
  if constexpr (std::is_arithmetic_v<Point>) {
    return Eigen::Matrix<Point, Eigen::Dynamic, 1>::Map(x.data(), x.size())
        .template cast<double>();
  } else {
    Eigen::MatrixXd X(x.size(), x.empty() ? 0 : x[0].size());
    for (Eigen::Index i = 0; i < X.rows(); ++i) {
      require_vector("a point of x", x[i], X.cols());
      X.row(i) = x[i].transpose();
    }
    return X;
  }
}

/**
 * `find(X)`, which is called once for each set of points X and m. The results
 * are kept for all threads, until they are too many.
 */
template <typename Find>
auto remembered_neighbours(const Eigen::MatrixXd& X, int m, Find find) {
  using result = decltype(find(Eigen::MatrixXd()));
  static std::mutex mutex;
  // Never destroyed, since the driver may have ended by then.
  static auto& known =
      *new std::map<std::tuple<int, Eigen::Index, std::vector<double>>,
                    std::shared_ptr<const result>>;
  static index entries = 0;

  require_neighbour_count(X.rows(), m);
  const column_major<double> points = point_columns("x", X);
  std::tuple key(
      m, X.rows(),
      std::vector<double>(points.data(), points.data() + points.size()));
  const std::lock_guard<std::mutex> lock(mutex);
  if (const auto found = known.find(key); found != known.end())
    return found->second;
  if (entries > index{1} << 27) {
    known.clear();
    entries = 0;
  }
  auto made = std::make_shared<const result>(find(X));
  entries += X.size() + X.rows() * (std::min<index>)(m, X.rows()) + 1024;
  known.emplace(std::move(key), made);
  return made;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU_CMDSTAN_POINTS_HPP_
