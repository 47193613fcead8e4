#ifndef STAN_MATH_GPU_FUN_DECOMPOSITIONS_PIVOTED_LLT_GPU_HPP_
#define STAN_MATH_GPU_FUN_DECOMPOSITIONS_PIVOTED_LLT_GPU_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <stdexcept>
#include <utility>
#include <vector>

#include "stan/math/gpu/backend/portable/set_values.hpp"
#include "stan/math/gpu/expr/gather.hpp"
#include "stan/math/gpu/fun/checks.hpp"
#include "stan/math/gpu/lapack/pstrf.hpp"
#include "stan/math/gpu/matrix/basic_matrix_gpu.hpp"

namespace stan::math::gpu {

/**
 * P A P^T = L L^T but for a small remainder, for a positive semidefinite A.
 * Each step takes the largest diagonal entry that is left. After one pass over
 * A to check it, the time is O(n rank^2).
 */
template <typename T = double>
class pivoted_llt_gpu {
 public:
  /**
   * Factors A until no pivot is above `tolerance`, or L has `max_rank` columns.
   * A negative tolerance stands for LAPACK's: n u times the largest diagonal
   * entry.
   * @throw std::domain_error if A is not finite or not symmetric, or if what is
   * left of its diagonal is clearly negative
   */
  explicit pivoted_llt_gpu(
      const view_gpu<T>& A, double tolerance = -1,
      std::int64_t max_rank = (std::numeric_limits<std::int64_t>::max)()) {
    const detail::device_operation op("pivoted_llt_gpu", A);
    if (max_rank < 0)
      detail::fail<std::invalid_argument>("max_rank is ", max_rank,
                                          ", but must not be negative");
    if (!detail::is_finite(tolerance))
      detail::fail<std::domain_error>(
          "tolerance is ", detail::number(tolerance), ", but must be finite");
    check_symmetric("pivoted_llt_gpu", "A", A);
    if (A.size() == 0) return;
    detail::stream& on = op.on();
    const detail::view<T>& all = detail::view_of(A);
    const double size = largest_magnitude(on, full(on, all.diagonal()));
    const double limit = tolerance < 0 ? detail::roundoff<T> * size *
                                             static_cast<double>(A.rows())
                                       : tolerance;
    const auto f = pstrf(on, all.is_upper() ? all.transpose() : all,
                         static_cast<T>(limit), (std::min)(max_rank, A.rows()));
    require_no_negative(download(on, f.remainder), f.pivots,
                        std::sqrt(detail::roundoff<T>) * size + limit);

    sources_ = exchanged(A.rows(), f.pivots);
    const auto L = detail::allocate<T>(
        on, A.rows(), static_cast<std::int64_t>(f.pivots.size()));
    gather_rows(on, L, f.L.left(L.cols),
                detail::send_values<int>(on, sources_));
    L_ = adopt(L);
  }

  /** The order of A. */
  std::int64_t rows() const { return L_.rows(); }
  /** The order of A. */
  std::int64_t cols() const { return rows(); }
  /** The number of columns of L. */
  std::int64_t rank() const { return L_.cols(); }

  /** The factor, n x rank and lower triangular. */
  view_gpu<T> matrixL() const {
    return L_.template triangular<TriangularViewGPU::Lower>();
  }

  /** The permutation P, on the host. */
  Eigen::PermutationMatrix<Eigen::Dynamic> permutationP() const {
    Eigen::PermutationMatrix<Eigen::Dynamic> P(detail::eigen_index(rows()));
    for (int i = 0; i < P.size(); ++i) P.indices()(sources_[i]) = i;
    return P;
  }

 private:
  static void require_no_negative(std::vector<T> remainder,
                                  const std::vector<int>& pivots,
                                  double allowed) {
    for (const int i : pivots) remainder[i] = 0;
    const auto bad = std::find_if(remainder.begin(), remainder.end(), [&](T d) {
      return !detail::is_finite(d) || d < -allowed;
    });
    if (bad == remainder.end()) return;
    detail::fail<std::domain_error>(
        "A is not positive semidefinite (after ", pivots.size(),
        " pivots, row ", bad - remainder.begin() + 1, " has ",
        detail::number(*bad), " left on the diagonal)");
  }

  /** The rows' order once each pivot has been exchanged into its place. */
  static std::vector<int> exchanged(std::int64_t n,
                                    const std::vector<int>& pivots) {
    std::vector<int> order(n);
    std::iota(order.begin(), order.end(), 0);
    std::vector<int> place = order;
    for (std::size_t k = 0; k < pivots.size(); ++k) {
      const int displaced = order[k];
      std::swap(order[k], order[place[pivots[k]]]);
      std::swap(place[displaced], place[pivots[k]]);
    }
    return order;
  }

  basic_matrix_gpu<T> L_;
  std::vector<int> sources_;  ///< row i of P A is row sources_[i] of A
};

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::pivoted_llt_gpu;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_FUN_DECOMPOSITIONS_PIVOTED_LLT_GPU_HPP_
