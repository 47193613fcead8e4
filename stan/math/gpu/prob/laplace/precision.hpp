// The precision K^-1 + W of Laplace's approximation, for W = -l''. K may be
// singular, so K^-1 is never formed.
//
// With S = |W|^1/2 and D = sign(W), it factors B = D + S K S as L D L^T, the
// positive W first. That succeeds exactly if the precision is positive
// definite. For a log-concave likelihood D = I, as in section 3.4 of Rasmussen
// and Williams (2006).
#ifndef STAN_MATH_GPU_PROB_LAPLACE_PRECISION_HPP_
#define STAN_MATH_GPU_PROB_LAPLACE_PRECISION_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <limits>
#include <numeric>
#include <stdexcept>
#include <vector>

#include "stan/math/gpu/backend/portable/set_values.hpp"
#include "stan/math/gpu/err/deferred_checks.hpp"
#include "stan/math/gpu/expr/gather.hpp"
#include "stan/math/gpu/lapack/potrf.hpp"
#include "stan/math/gpu/lapack/trtri.hpp"

namespace stan::math::gpu::detail {

template <typename T>
class laplace_precision {
 public:
  /** K is full. `workspace` has its shape, and gets the factor. */
  laplace_precision(const view<T>& K, const view<T>& workspace)
      : K_(K), L_(workspace.lower()) {}

  const view<T>& K() const { return K_; }

  /** Enqueues the factor for |W| in place of W. */
  void factor_magnitudes(stream& on, const view<T>& second,
                         pivot_status status) {
    set_scales(on, second, false);
    order_ = place_ = {};
    positives_ = K_.rows;
    map(on, L_,
        {"x1 * x0 * x2 + (i == j)", K_, by_rows(root()), by_columns(root())});
    potrf(on, L_, status);
  }

  /** Factors it for a W with negative entries, and waits to say whether it is
   * positive definite. */
  bool factor_signed(stream& on, const view<T>& second) {
    set_scales(on, second, true);
    put_positives_first(on);
    const view<T> s = ordered(on, root());
    map(on, L_,
        {"x3 * data0[offset_of(X0, x1, x2)] * x4 + (i != j ? 0 : i < s0 ? 1 : "
         "-1)",
         K_, by_rows(order_), by_columns(order_), by_rows(s), by_columns(s),
         static_cast<double>(positives_)});
    deferred_checks<T> checks(on);
    const view<T> L21 = L_.left(positives_).below(positives_),
                  B22 = L_.right_of(positives_).below(positives_);
    potrf(on, L_.left(positives_), checks.ignore_pivots());
    gemm(on, 1, L21, L21.transpose(), -1, B22,
         workspace::lean);  // L21 L21^T - B22
    potrf(on, B22, checks.ignore_pivots());
    checks.wait();
    return checks.status().failed_pivot == 0;
  }

  /** Enqueues half of log det(I + K W). */
  void half_log_determinant(stream& on, const view<T>& result) const {
    sum_entries(on, result, {"log(x0)", L_.diagonal()});
  }

  /**
   * x = (I + W K)^-1 r. That is r - S B^-1 S K r, which cancels where W is
   * large, and also S B^-1 D S^-1 r, which overflows where W is small. So each
   * entry of r takes the form that suits it.
   */
  void solve(stream& on, const view<T>& r, const view<T>& x) const {
    const view<T> r_small = allocate_like(on, r);
    view<T> y = allocate_like(on, r);
    map(on, r_small, {"x1 != 0 ? 0 : x0", r, is_large()});
    gemv(on, 1, K_.transpose(), r_small, 0, y);
    map(on, y,
        {"x4 * (x1 - x2) / x3 - x3 * x0", y, r, r_small, root(), sign()});
    y = ordered(on, y);
    trsv(on, lower_triangle(L_), y);
    map(on, y.below(positives_), {"-x0", y.below(positives_)});
    trsv(on, lower_triangle(L_).transpose(), y);
    map(on, x, {"x0 + x1 * x2", r_small, root(), restored(on, y)});
  }

  /** B^-1, in n^3 2/3 operations. */
  view<T> inverse(stream& on) const {
    view<T> M = allocate_like(on, K_);
    if (order_.empty()) {
      potri(on, L_, M);
      return M;
    }
    weighted_syrk(on, inverse_transposed(on, L_), signs(on), M);
    M = restored(on, M);
    return restored(on, M.transpose());
  }

  /** The diagonal of (K^-1 + W)^-1, from M = B^-1. It is both W^-1 - W^-1 S M S
   * W^-1 and K S M S W^-1. */
  view<T> variances(stream& on, const view<T>& M) const {
    view<T> v = allocate<T>(on, K_.rows, 1);
    sum_columns(on, v.transpose(), {"x0 * x1 * x2", K_, M, by_rows(root())});
    map(on, v,
        {"x4 != 0 ? (x3 - x1) / (x2 * x2) : x3 * x0 / x2", v, M.diagonal(),
         root(), sign(), is_large()});
    return v;
  }

  /** M = (a b^T + b a^T - S M S) / 2. */
  void subtract_from_outer(stream& on, const view<T>& M, const view<T>& a,
                           const view<T>& b) const {
    map(on, M,
        {"(x1 * x4 + x3 * x2 - x5 * x6 * x0) / 2", M, by_rows(a), by_columns(a),
         by_rows(b), by_columns(b), by_rows(root()), by_columns(root())});
  }

  /** V = L^-1 S C, in the factor's order. Then the data explain V^T D V of the
   * covariance of whatever has the covariances C with f. */
  view<T> whitened(stream& on, const view<T>& C) const {
    view<T> V = allocate_like(on, C);
    map(on, V, {"x0 * x1", C, root().repeat(C.cols)});
    V = ordered(on, V);
    trsm(on, lower_triangle(L_), V);
    return V;
  }

  /** D, in the factor's order. */
  view<T> signs(stream& on) const { return ordered(on, sign()); }

  /** Calls f with each view that it holds. */
  template <typename F>
  void for_each_view(F f) const {
    for (const view<T>& A : {K_, L_, scales_}) f(A);
    for (const view<int>& A : {order_, place_}) f(A);
  }

 private:
  view<T> root() const { return scales_.col(0); }
  view<T> sign() const { return scales_.col(1); }
  /** Whether the data say more of an entry than the prior does. */
  view<T> is_large() const { return scales_.col(2); }

  template <typename U>
  view<U> by_rows(const view<U>& column) const {
    return column.repeat(K_.rows);
  }
  template <typename U>
  view<U> by_columns(const view<U>& column) const {
    return by_rows(column).transpose();
  }

  /** S is kept above 0, by an amount that changes no result. */
  void set_scales(stream& on, const view<T>& second, bool keeps_signs) {
    scales_ = allocate<T>(on, K_.rows, 3);
    map(on, scales_,
        {"j == 0 ? fmax(sqrt(fabs(x0)), s0 * (x1 > 0 ? rsqrt(x1) : 1)) : j == "
         "1 ? (s1 * x0 > 0 ? -1 : 1) : fabs(x0) * x1 > 1",
         second.repeat(3), K_.diagonal().repeat(3),
         std::numeric_limits<T>::epsilon(), keeps_signs ? 1 : 0});
  }

  void put_positives_first(stream& on) {
    const std::vector<T> signs = download(on, sign());
    std::vector<int> order(signs.size()), place(signs.size());
    std::iota(order.begin(), order.end(), 0);
    positives_ = std::stable_partition(order.begin(), order.end(),
                                       [&](int i) { return signs[i] > 0; }) -
                 order.begin();
    for (int k = 0; k < K_.rows; ++k) place[order[k]] = k;
    order_ = send_values<int>(on, order);
    place_ = send_values<int>(on, place);
  }

  static view<T> permuted(stream& on, const view<T>& A, const view<int>& rows) {
    if (rows.empty()) return A;
    view<T> C = allocate_like(on, A);
    gather_rows(on, C, A, rows);
    return C;
  }
  view<T> ordered(stream& on, const view<T>& A) const {
    return permuted(on, A, order_);
  }
  view<T> restored(stream& on, const view<T>& A) const {
    return permuted(on, A, place_);
  }

  view<T> K_;
  view<T> L_;
  view<T> scales_;
  index positives_ = 0;
  view<int> order_;  ///< of the entries in the factor; none if it is f's own
  view<int> place_;  ///< of each entry in that order
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_LAPLACE_PRECISION_HPP_
