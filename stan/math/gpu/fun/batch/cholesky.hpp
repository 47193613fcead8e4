// Functions of batches of symmetric positive definite matrices. They check each
// item as those of one matrix do, and an error names the first that fails.
#ifndef STAN_MATH_GPU_FUN_BATCH_CHOLESKY_HPP_
#define STAN_MATH_GPU_FUN_BATCH_CHOLESKY_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cstdint>
#include <new>
#include <vector>

#include "stan/math/gpu/err/batch_checks.hpp"
#include "stan/math/gpu/fun/batch/operands.hpp"
#include "stan/math/gpu/fun/cholesky.hpp"

namespace stan::math::gpu {

namespace detail {

/** Enqueues the factors of a batch. A bad entry makes its row's pivot NaN. */
template <typename T>
view<T> factor_items(stream& on, const view<T>& A) {
  view<T> L = allocate_like(on, A);
  if (backend_for(on, A).checked_potrf(on, A, L)) return L;
  formula<T> checked(
      "i < j ? 0 : symmetric_entry(view(data0, X0), i, j, x0, x1, s0, s1)", A,
      A.transpose().lower(), symmetry_floor_ratio<T>, symmetry_tolerance<T>);
  map(on, L, checked.calling(symmetry_source));
  potrf(on, L.lower(), {nullptr});
  return L;
}

/** The factors of a batch or of a shared matrix, to divide by, and their
 * checks. */
template <typename T>
view<T> regular_factors(batch_checks<T>& checks, const char* name,
                        const view<T>& A) {
  if (!A.is_batch()) return regular_cholesky(checks, name, A);
  view<T> L = factor_items(checks.on(), A);
  checks.require_definite_items(name, A, L, pivot_tolerance<T>);
  return L;
}

template <typename T>
basic_matrix_gpu<T> log_determinants(stream& on, const view<T>& L) {
  return sum_by_item<T>(on,
                        {"2 * log(x0)", item_columns(L.diagonal(), L.count)});
}

}  // namespace detail

/** The lower triangular L[i] with L[i] L[i]^T = A[i]. */
template <typename T>
batch_gpu<T> cholesky_decompose(const batch_gpu<T>& A) {
  const detail::batch_operation op("cholesky_decompose", A);
  detail::require_square("A", A);
  if (op.is_empty(A.rows(), A.cols())) return A;
  detail::batch_checks<T> checks(op.on(), A.count());
  const auto L = factor_items(op.on(), detail::view_of(A));
  checks.require_definite_items("A", detail::view_of(A), L, 0);
  checks.wait();
  return adopt_batch(L);
}

/** A[i]^-1, exactly symmetric. */
template <typename T>
batch_gpu<T> inverse_spd(const batch_gpu<T>& A) {
  const detail::batch_operation op("inverse_spd", A);
  detail::require_square("A", A);
  if (op.is_empty(A.rows(), A.cols())) return A;
  detail::batch_checks<T> checks(op.on(), A.count());
  const auto L = regular_factors(checks, "A", detail::view_of(A));
  checks.wait();
  potri(op.on(), L, L);
  return adopt_batch(L);
}

/** A[i]^-1 B[i]. */
template <template <typename> class MA, template <typename> class MB,
          typename T>
detail::if_batched<batch_gpu<T>, T, MA<T>, MB<T>> mdivide_left_spd(
    const MA<T>& A, const MB<T>& B) {
  const detail::batch_operation op("mdivide_left_spd", A, B);
  detail::require_square("A", A);
  detail::require_multipliable("A", A, "B", B);
  if constexpr (!detail::is_batch_gpu<MA<T>>) {
    return detail::cut_up(gpu::mdivide_left_spd<T>(A, B.matrix()), B);
  } else {
    if (op.is_empty(A.rows(), A.cols()))
      return {op.count(), B.rows(), B.cols()};
    detail::batch_checks<T> checks(op.on(), op.count());
    const auto X = op.copies(detail::view_of(B));
    potrs(op.on(), regular_factors(checks, "A", detail::view_of(A)), X);
    checks.wait();
    return adopt_batch(X);
  }
}

/** log det A[i], as a column with an entry for each item. */
template <typename T>
basic_matrix_gpu<T> log_determinant_spd(const batch_gpu<T>& A) {
  const detail::batch_operation op("log_determinant_spd", A);
  const batch_gpu<T> L = cholesky_decompose(A);
  if (op.is_empty(A.rows(), A.cols())) return {A.count(), 1};
  return log_determinants(op.on(), detail::view_of(L));
}

/**
 * A[i] = L[i] L[i]^T, factored once for many solves. `batch_llt_gpu f(A)` takes
 * its precision from A.
 */
template <typename T = double>
class batch_llt_gpu {
 public:
  /** Factors A, and throws as cholesky_decompose does. */
  explicit batch_llt_gpu(const batch_gpu<T>& A) {
    const detail::operation op("batch_llt_gpu");
    L_ = cholesky_decompose(A);
    info_.setZero(detail::eigen_index(A.count()));
  }

  /** Leaves failures to info(). All results for a failed item are NaN. */
  batch_llt_gpu(const batch_gpu<T>& A, std::nothrow_t /*tag*/) {
    const detail::batch_operation op("batch_llt_gpu", A);
    detail::require_square("A", A);
    info_.setZero(detail::eigen_index(A.count()));
    if (op.is_empty(A.rows(), A.cols())) {
      L_ = A;
      return;
    }
    const auto L = factor_items(op.on(), detail::view_of(A));
    const auto failed = detail::first_offences<T>(
        op.on(), {"isfinite(x0) && x0 > 0 ? 0 : 1", L.diagonal()}, A.count());
    const std::vector<T> pivots = download(op.on(), failed);
    std::transform(pivots.begin(), pivots.end(), info_.data(),
                   [](T pivot) { return static_cast<int>(pivot); });
    if (!info_.isZero())
      map(op.on(), L,
          {"x1 == 0 ? x0 : NAN", L, spread(failed, L.rows, L.cols)});
    L_ = adopt_batch(L);
  }

  /** For each item 0, or the first pivot, from 1, that cannot be had. */
  const Eigen::VectorXi& info() const { return info_; }
  /** The number of items. */
  std::int64_t count() const { return L_.count(); }
  /** The order of an item. */
  std::int64_t rows() const { return L_.rows(); }
  /** The order of an item. */
  std::int64_t cols() const { return rows(); }
  /** The factors L[i]. */
  const batch_gpu<T>& matrixL() const { return L_; }

  /** A[i]^-1 B[i], for a batch or a shared B. It does not wait for the device.
   */
  template <typename M>
  detail::if_batched<batch_gpu<T>, T, batch_gpu<T>, M> solve(const M& B) const {
    const detail::batch_operation op("batch_llt_gpu::solve", L_, B);
    detail::require_multipliable("A", L_, "B", B);
    if (op.is_empty(B.rows(), B.cols())) return {count(), B.rows(), B.cols()};
    const auto X = op.copies(detail::view_of(B));
    potrs(op.on(), detail::view_of(L_), X);
    return adopt_batch(X);
  }

  /** A[i]^-1. */
  batch_gpu<T> inverse() const {
    const detail::batch_operation op("batch_llt_gpu::inverse", L_);
    if (op.is_empty(rows(), cols())) return L_;
    const auto C = allocate_like(op.on(), detail::view_of(L_));
    potri(op.on(), detail::view_of(L_), C);
    return adopt_batch(C);
  }

  /** log det A[i], as a column. */
  basic_matrix_gpu<T> log_determinant() const {
    const detail::batch_operation op("batch_llt_gpu::log_determinant", L_);
    if (op.is_empty(rows(), cols())) return {count(), 1};
    return log_determinants(op.on(), detail::view_of(L_));
  }

 private:
  batch_gpu<T> L_;
  Eigen::VectorXi info_;
};

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::batch_llt_gpu;
using gpu::cholesky_decompose;
using gpu::inverse_spd;
using gpu::log_determinant_spd;
using gpu::mdivide_left_spd;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_FUN_BATCH_CHOLESKY_HPP_
