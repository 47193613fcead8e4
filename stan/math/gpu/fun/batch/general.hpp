// Functions of batches of general or triangular matrices. They check each item
// as those of one matrix do, and an error names the first that fails.
#ifndef STAN_MATH_GPU_FUN_BATCH_GENERAL_HPP_
#define STAN_MATH_GPU_FUN_BATCH_GENERAL_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <optional>
#include <utility>
#include <vector>

#include "stan/math/gpu/err/batch_checks.hpp"
#include "stan/math/gpu/fun/batch/operands.hpp"
#include "stan/math/gpu/fun/general.hpp"
#include "stan/math/gpu/fun/triangular.hpp"

namespace stan::math::gpu {

namespace detail {

/** Waits for `use(f, d)`, where f are the factors of diag(d) A. */
template <typename T, typename Use>
auto with_lu_items(stream& on, const view<T>& A, double tolerance, Use use) {
  return without_overflow(on, A, [&](const row_scales<T>& d) {
    batch_checks<T> checks(on, A.count);
    const lu_factors<T> f = scaled_lu(on, d, A, {nullptr});
    checks.require_lu_items(A, f.packed, tolerance);
    auto result = use(f, d);
    checks.wait();
    return result;
  });
}

/** The inverses, if the back end has one kernel for them and it meets no
 * doubtful pivot. */
template <typename T>
std::optional<view<T>> quick_inverses(stream& on, const view<T>& A) {
  deferred_checks<T> checks(on);
  const view<T> C = allocate_like(on, A);
  if (!backend_for(on, A).checked_inverse(on, A, C, pivot_tolerance<T>,
                                          checks.word()))
    return {};
  checks.wait();
  return checks.status().is_suspect == 0 ? std::optional(C) : std::nullopt;
}

/** Columns of the determinants' signs, and of their log magnitudes. */
template <typename T>
std::pair<basic_matrix_gpu<T>, basic_matrix_gpu<T>> signed_log_determinants(
    const char* name, const batch_gpu<T>& A) {
  const batch_operation op(name, A);
  require_square("A", A);
  if (op.is_empty(A.rows(), A.cols()))
    return {basic_matrix_gpu<T>(std::vector<T>(A.count(), 1)), {A.count(), 1}};
  stream& on = op.on();
  return with_lu_items(on, view_of(A), 0, [&](const auto& f, const auto& d) {
    const view<T> pivots = item_columns(f.packed.diagonal(), A.count());
    auto logs = d ? sum_by_item<T>(on, {"log(fabs(x0)) - log(x1)", pivots,
                                        item_columns(*d, A.count())})
                  : sum_by_item<T>(on, {"log(fabs(x0))", pivots});
    auto signs = sum_by_item<T>(on, {"(real)((x0 < 0) != (x1 != 0))", pivots,
                                     item_columns(f.swaps, A.count())});
    map(on, view_of(signs),
        {"isinf(x1) ? 0 : 1 - 2 * ((int)x0 & 1)", view_of(signs),
         view_of(logs)});
    return std::pair(std::move(signs), std::move(logs));
  });
}

/** L[i]^-1 B[i], or L[i]^-T B[i], for the lower triangles of a batch. */
template <typename T>
batch_gpu<T> solve_triangles(const batch_operation& op, const view<T>& A,
                             const view<T>& B, half side) {
  if (A.empty()) return {op.count(), B.rows, B.cols};
  const triangle<T> L = lower_triangle(A);
  batch_checks<T> checks(op.on(), op.count());
  checks.require_regular_items("A", L.entries);
  const view<T> X = op.copies(B);
  trsm(op.on(), side == half::lower ? L : L.transpose(), X);
  checks.wait();
  return adopt_batch(X);
}

}  // namespace detail

/** A[i]^-1. */
template <typename T>
batch_gpu<T> inverse(const batch_gpu<T>& A) {
  const detail::batch_operation op("inverse", A);
  detail::require_square("A", A);
  if (op.is_empty(A.rows(), A.cols())) return A;
  if (const auto C = quick_inverses(op.on(), detail::view_of(A)))
    return adopt_batch(*C);
  return with_lu_items(op.on(), detail::view_of(A), detail::pivot_tolerance<T>,
                       [&](const auto& f, const auto& d) {
                         const auto C = allocate_like(op.on(), f.packed);
                         getri(op.on(), f, C);
                         return adopt_batch(scale_columns(op.on(), C, d));
                       });
}

/** A[i]^-1 B[i]. */
template <template <typename> class MA, template <typename> class MB,
          typename T>
detail::if_batched<batch_gpu<T>, T, MA<T>, MB<T>> mdivide_left(const MA<T>& A,
                                                               const MB<T>& B) {
  const detail::batch_operation op("mdivide_left", A, B);
  detail::require_square("A", A);
  detail::require_multipliable("A", A, "B", B);
  if constexpr (!detail::is_batch_gpu<MA<T>>) {
    return detail::cut_up(gpu::mdivide_left<T>(A, B.matrix()), B);
  } else {
    if (op.is_empty(A.rows(), A.cols()))
      return {op.count(), B.rows(), B.cols()};
    const auto b = detail::is_batch_gpu<MB<T>> ? detail::view_of(B)
                                               : op.copies(detail::view_of(B));
    return with_lu_items(
        op.on(), detail::view_of(A), detail::pivot_tolerance<T>,
        [&](const auto& f, const auto& d) {
          if (b.empty()) return batch_gpu<T>(op.count(), b.rows, b.cols);
          return adopt_batch(getrs(op.on(), f, scaled_rows(op.on(), d, b)));
        });
  }
}

/** A[i]^-1 B[i], for the lower triangle of A[i]. */
template <template <typename> class MA, template <typename> class MB,
          typename T>
detail::if_batched<batch_gpu<T>, T, MA<T>, MB<T>> mdivide_left_tri_low(
    const MA<T>& A, const MB<T>& B) {
  const detail::batch_operation op("mdivide_left_tri_low", A, B);
  detail::require_square("A", A);
  detail::require_multipliable("A", A, "B", B);
  if constexpr (!detail::is_batch_gpu<MA<T>>) {
    return detail::cut_up(gpu::mdivide_left_tri_low<T>(A, B.matrix()), B);
  } else {
    return solve_triangles(op, detail::view_of(A), detail::view_of(B),
                           detail::half::lower);
  }
}

/** log |det A[i]|, as a column; minus infinity for a singular item. */
template <typename T>
basic_matrix_gpu<T> log_determinant(const batch_gpu<T>& A) {
  return detail::signed_log_determinants("log_determinant", A).second;
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::inverse;
using gpu::log_determinant;
using gpu::mdivide_left;
using gpu::mdivide_left_tri_low;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_FUN_BATCH_GENERAL_HPP_
