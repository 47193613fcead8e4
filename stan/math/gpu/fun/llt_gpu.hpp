#ifndef STAN_MATH_GPU_FUN_LLT_GPU_HPP_
#define STAN_MATH_GPU_FUN_LLT_GPU_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <cstdint>
#include <new>
#include <optional>
#include <stdexcept>

#include "stan/math/gpu/fun/cholesky.hpp"
#include "stan/math/gpu/fun/condition.hpp"
#include "stan/math/gpu/fun/reductions.hpp"
#include "stan/math/gpu/lapack/rank_update.hpp"

namespace stan::math::gpu {

/**
 * A = L L^T, factored once for many solves, like Eigen's LLT.
 * `llt_gpu f(A)` takes its precision from A.
 */
template <typename T = double>
class llt_gpu {
 public:
  /** Factors A, and throws as cholesky_decompose does. */
  explicit llt_gpu(const view_gpu<T>& A) {
    const detail::operation op("llt_gpu");
    L_ = cholesky_decompose(A);
  }

  /**
   * Factors A, and leaves a failure to info() instead of throwing
   * std::domain_error. The other members then throw it.
   */
  llt_gpu(const view_gpu<T>& A, std::nothrow_t /*tag*/) {
    const detail::operation op("llt_gpu");
    try {
      L_ = cholesky_decompose(A);
    } catch (const detail::matrix_error& error) {
      failure_ = {error, A.rows()};
    }
  }

  /**
   * The factorisation of L L^T, from a copy of the lower triangle of L.
   * @throw std::domain_error if that is not finite, or has a zero on its
   * diagonal
   */
  static llt_gpu from_factor(const view_gpu<T>& L) {
    const detail::device_operation op("llt_gpu::from_factor", L);
    detail::require_triangle<TriangularViewGPU::Lower>("L", L);
    llt_gpu f;
    f.L_ = L.template triangular<TriangularViewGPU::Lower>();
    const auto& factor = detail::view_of(f.L_);
    if (L.size() > 0) {
      detail::deferred_checks<T> checks(op.on());
      checks.require_regular("L", factor.lower(), factor);
      checks.wait();
    }
    return f;
  }

  /**
   * 0, or the pivot, from 1, at which the factorisation failed. For an entry
   * that is not finite or not symmetric, that is the first pivot that depends
   * on it.
   */
  std::int64_t info() const { return failure_ ? failure_->error.pivot : 0; }

  /** The order of A. */
  std::int64_t rows() const { return failure_ ? failure_->order : L_.rows(); }
  /** The order of A. */
  std::int64_t cols() const { return rows(); }

  /** The factor L. */
  view_gpu<T> matrixL() const {
    return factor().template triangular<TriangularViewGPU::Lower>();
  }
  /** The factor L^T. */
  view_gpu<T> matrixU() const { return matrixL().transpose(); }

  /** A^-1 B. It does not wait for the device. */
  basic_matrix_gpu<T> solve(const view_gpu<T>& B) const {
    const detail::device_operation op("llt_gpu::solve", factor(), B);
    detail::require_multipliable("A", L_, "B", B);
    if (B.size() == 0) return B;
    const auto X = clone(op.on(), detail::view_of(B));
    potrs(op.on(), detail::view_of(L_), X);
    return adopt(X);
  }

  /** A^-1. */
  basic_matrix_gpu<T> inverse() const {
    const detail::device_operation op("llt_gpu::inverse", factor());
    if (rows() == 0) return {};
    const auto C = allocate_like(op.on(), detail::view_of(L_));
    potri(op.on(), detail::view_of(L_), C);
    return adopt(C);
  }

  /** log det A. */
  T log_determinant() const {
    return 2 * detail::total("llt_gpu::log_determinant", "log(fabs(x0))",
                             detail::view_of(factor()).diagonal());
  }

  /**
   * An estimate of 1 / (||A|| ||A^-1||) in the 1-norm, by LAPACK's method, in
   * O(n^2). A solve may lose as many digits as it has zeros after the point.
   */
  T rcond() const {
    using column = detail::view<T>;
    const detail::device_operation op("llt_gpu::rcond", factor());
    if (rows() == 0) return 1;
    detail::stream& on = op.on();
    const column L = detail::view_of(L_).lower();
    const auto times = [&](const column& x) {
      return product(on, L, product(on, L.transpose(), x));
    };
    const auto solve = [&](const column& x) {
      potrs(on, L, x);
      return x;
    };
    return reciprocal_condition(on, rows(), largest_magnitude(on, L.diagonal()),
                                times, times, solve, solve);
  }

  /**
   * Becomes the factorisation of A + sign V V^T, in O(n^2 k) for k columns.
   * `sign` may be any number. Older views of the factor keep the old one.
   * @throw std::domain_error if V is not finite, or that matrix is not positive
   * definite; then nothing changes
   */
  llt_gpu& rank_update(const view_gpu<T>& V, double sign = 1) {
    const detail::device_operation op("llt_gpu::rank_update", factor(), V);
    detail::require_multipliable("A", L_, "V", V);
    if (!detail::is_finite(sign))
      detail::fail<std::domain_error>("sign is ", detail::number(sign),
                                      ", but must be finite");
    if (V.size() == 0) return *this;
    detail::deferred_checks<T> checks(op.on());
    checks.require_finite("V", detail::view_of(V));
    const auto L = detail::rank_update(
        op.on(), detail::view_of(L_), detail::view_of(V), sign,
        checks.require_definite("A + sign V V^T", rows()));
    checks.wait();
    L_ = adopt(L);
    return *this;
  }

 private:
  struct failure {
    detail::matrix_error error;
    std::int64_t order;
  };

  llt_gpu() = default;

  const basic_matrix_gpu<T>& factor() const {
    if (failure_) throw std::domain_error(failure_->error.what());
    return L_;
  }

  basic_matrix_gpu<T> L_;
  std::optional<failure> failure_;
};

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::llt_gpu;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_FUN_LLT_GPU_HPP_
