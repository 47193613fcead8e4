// Vecchia's approximation for Stan programs. The host takes the same order and
// neighbours as the device.
#ifndef STAN_MATH_GPU_CMDSTAN_VECCHIA_HPP_
#define STAN_MATH_GPU_CMDSTAN_VECCHIA_HPP_

#include <algorithm>
#include <vector>

#include "stan/math/gpu/cmdstan/points.hpp"
#include "stan/math/gpu/cmdstan/stan_math.hpp"

#ifdef STAN_MATH_GPU_BESIDE_STAN

namespace stan::math::gpu::detail {

/** Vecchia's density by Stan's functions, of which `covariance` gives K. */
template <bool Propto, typename Result, typename Covariance, typename Y,
          typename Point, typename Sigma>
Result host_vecchia_lpdf(const char* name, Covariance covariance, const Y& y,
                         const std::vector<Point>& x, const Sigma& sigma,
                         int m) {
  const operation op(name);
  const auto n = static_cast<int>(x.size());
  require_vector("y", y, n);
  const auto table = remembered_neighbours(
      points_as_rows(x), m, [&](const Eigen::MatrixXd& X) {
        return earlier_neighbours(point_columns("x", X), shuffled_order(n, 0),
                                  std::clamp(n - 1, 0, m));
      });
  Result total = 0;
  for (int i = 0; i < n; ++i) {
    const int* neighbours = table->col(i).data();
    std::vector<int> members(
        neighbours, std::find(neighbours, neighbours + table->rows(), -1));
    members.push_back(i);
    const auto size = static_cast<int>(members.size());
    std::vector<Point> points(size);
    Eigen::Matrix<typename Y::Scalar, Eigen::Dynamic, 1> values(size);
    for (int a = 0; a < size; ++a) {
      points[a] = x[members[a]];
      values(a) = y(members[a]);
    }
    const auto L =
        stan::math::cholesky_decompose(
            stan::math::add_diag(covariance(points), stan::math::square(sigma)))
            .eval();
    const auto& sd = L(size - 1, size - 1);
    const auto z = stan::math::mdivide_left_tri_low(L, values).eval();
    total += stan::math::normal_lpdf<Propto>(z(size - 1) * sd, 0, sd);
  }
  return total;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU_BESIDE_STAN

#endif  // STAN_MATH_GPU_CMDSTAN_VECCHIA_HPP_
