#ifndef STAN_MATH_GPU_DISTRIBUTED_LLT_HPP_
#define STAN_MATH_GPU_DISTRIBUTED_LLT_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <system_error>

#include "stan/math/gpu/distributed/tile_algorithms.hpp"

namespace stan::math::gpu::distributed {

/** A = L L^T for a matrix that no rank holds whole. Copies share the factor. */
class llt {
 public:
  /**
   * Factors the matrix of order n that `fill(tile, row, col)` gives, where the
   * tile is zeros whose first entry stands for A(row, col). Only the lower
   * triangle is asked for or read. Each call comes on a worker's thread and
   * stream, perhaps beside others, so it should make the matrices that it
   * needs.
   * @throw std::domain_error if A is not finite or not positive definite
   * @throw std::system_error if it is too large for the memory
   */
  llt(const cluster& on, std::int64_t n,
      const std::function<void(block_gpu<double>, Eigen::Index, Eigen::Index)>&
          fill) {
    const detail::operation op("distributed::llt");
    state_of(on)->job.require_same(
        detail::fingerprint("llt", static_cast<double>(n)));
    detail::require_size(n, n);
    L_ = std::make_shared<const detail::tiled_matrix>(state_of(on), n, n,
                                                      detail::band::lower());
    const auto fill_tile = [&](detail::stream& stream,
                               const detail::view<double>& C, auto i, auto j) {
      detail::fill(stream, C, 0);
      fill(detail::access::wrap<block_gpu<double>>(C), L_->first(i),
           L_->first(j));
    };
    log_determinant_ = 2 * tiled_potrf(*L_, fill_tile, "A", 0);
  }

  /** Shares the factor. Moving does so too. */
  llt(const llt&) = default;
  /** Shares the factor. */
  llt& operator=(const llt&) = default;

  /** The order of A. */
  std::int64_t rows() const { return L_->rows(); }
  /** The order of A. */
  std::int64_t cols() const { return rows(); }
  /** log det A. */
  double log_determinant() const { return log_determinant_; }

  /** A^-1 B, on the host of every rank. */
  Eigen::MatrixXd solve(const Eigen::MatrixXd& B) const {
    const detail::operation op("distributed::llt::solve");
    const detail::column_major<double>& b = B;
    L_->cluster()->job.require_same(detail::fingerprint(
        "solve", static_cast<double>(rows()), log_determinant_, b));
    detail::require_multipliable("A", *this, "B", B);
    return tiled_solve(*L_, {detail::half::lower, detail::half::upper}, b);
  }

 private:
  std::shared_ptr<const detail::tiled_matrix> L_;
  double log_determinant_ = 0;
};

}  // namespace stan::math::gpu::distributed

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_DISTRIBUTED_LLT_HPP_
