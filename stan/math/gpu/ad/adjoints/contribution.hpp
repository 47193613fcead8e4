// What every adjoint does last: it returns its contributions, or adds them into
// destinations that the caller gives after the other arguments.
#ifndef STAN_MATH_GPU_AD_ADJOINTS_CONTRIBUTION_HPP_
#define STAN_MATH_GPU_AD_ADJOINTS_CONTRIBUTION_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "stan/math/gpu/fun/operators.hpp"

namespace stan::math::gpu {

namespace detail {

/** An adjoint's contribution for one argument, not yet worked out. */
template <typename T>
struct contribution {
  T alpha;
  view<T> left;
  std::optional<view<T>> right = {};  ///< it is alpha left right, or alpha left
  band part = {};                     ///< and zero outside this
  bool symmetric = false;             ///< or the symmetric part of that

  index rows() const { return left.rows; }
  index cols() const { return right ? right->cols : left.cols; }

  contribution symmetric_part() const {
    return {alpha, left, right, part, true};
  }

  bool overlaps(const view<T>& C) const {
    return may_overlap(left, C) || (right && may_overlap(*right, C));
  }
};

/** -B X^T: a solve's adjoint for A, of which it reads `part`. */
template <typename T>
contribution<T> negated_outer(const view_gpu<T>& B, const view_gpu<T>& X,
                              band part = {}) {
  return {-1, view_of(B), view_of(X).transpose(), part};
}

/** A matrix that the adjoint made itself, times alpha. */
template <typename T>
contribution<T> computed(const view_gpu<T>& A, same<T> alpha = 1) {
  return {alpha, view_of(A)};
}

template <typename T>
view<T> work_out(const device_operation& op, const contribution<T>& c) {
  if (c.rows() == 0 || c.cols() == 0) return empty_view<T>(c.rows(), c.cols());
  stream& on = op.on();
  view<T> A = c.left;
  if (c.right) {
    A = allocate<T>(on, c.rows(), c.cols());
    if (!c.part.covers(A.rows, A.cols)) fill(on, A, 0);
    gemm(on, c.alpha, c.left, *c.right, 0, A.within(c.part),
         workspace_for(c.left, *c.right));
    skip_zeros(on, c.alpha, c.left, *c.right, A.within(c.part));
  } else if (c.alpha != 1 || A.row_stride != 1) {
    A = allocate_like(on, c.left);
    map(on, A, {"x0 * s0", c.left, c.alpha});
  }
  if (!c.symmetric) return A;
  view<T> S = allocate_like(on, A);
  map(on, S, {"x0 / 2 + x1 / 2", A, A.transpose()});
  return S;
}

/** C += c, for a C apart from c's operands. A plain product needs no temporary.
 */
template <typename T>
void accumulate(const device_operation& op, const contribution<T>& c,
                const view<T>& C) {
  if (C.empty()) return;
  if (c.right && !c.symmetric && c.left.is_full() && c.right->is_full() &&
      C.is_dense())
    return gemm(op.on(), c.alpha, c.left, *c.right, 1, C.within(c.part),
                workspace::ample);
  if (!c.right && !c.symmetric)
    return map(op.on(), C, {"x0 + x1 * s0", C, c.left, c.alpha});
  map(op.on(), C, {"x0 + x1", C, work_out(op, c)});
}

/** A writable matrix or view, or nullptr for a contribution that is not wanted.
 */
template <typename T>
struct destination {
  destination(block_gpu<T>& C)  // NOLINT(runtime/explicit)
      : entries(view_of(C)) {}
  destination(block_gpu<T>&& C)  // NOLINT(runtime/explicit)
      : entries(view_of(C)) {}
  destination(std::nullptr_t /*none*/) {}  // NOLINT(runtime/explicit)

  std::optional<view<T>> entries;
};

template <typename T>
void add_into(const device_operation& op, std::vector<contribution<T>> parts,
              const std::vector<destination<T>>& into) {
  for (std::size_t k = 0; k < parts.size(); ++k) {
    const std::optional<view<T>>& C = into[k].entries;
    if (!C) continue;
    if (C->rows != parts[k].rows() || C->cols != parts[k].cols()) {
      fail<std::invalid_argument>("destination ", k + 1, " is ",
                                  shape(C->rows, C->cols),
                                  ", but its adjoint is ", shape(parts[k]));
    }
    op.writes(*C);
    for (const destination<T>& other : into) {
      if (other.entries && parts[k].overlaps(*other.entries))
        parts[k] = {1, work_out(op, parts[k])};
    }
  }
  for (std::size_t k = 0; k < parts.size(); ++k) {
    if (into[k].entries) accumulate(op, parts[k], *into[k].entries);
  }
}

/** The contribution as a matrix; or, with a destination, adds it there. */
template <typename T, typename... Destination>
auto contribute(const device_operation& op, const contribution<T>& c,
                Destination&&... into) {
  static_assert(sizeof...(into) <= 1,
                "this adjoint takes one destination, or none");
  if constexpr (sizeof...(into) == 0) {
    return adopt(work_out(op, c));
  } else {
    add_into<T>(op, {c}, {destination<T>(std::forward<Destination>(into))...});
  }
}

/** The same for a function of two matrices. */
template <typename T, typename... Destinations>
auto contribute_both(const device_operation& op, const contribution<T>& first,
                     const contribution<T>& second, Destinations&&... into) {
  static_assert(
      sizeof...(into) == 0 || sizeof...(into) == 2,
      "this adjoint takes two destinations, or none; nullptr skips one");
  if constexpr (sizeof...(into) == 0) {
    return std::pair(adopt(work_out(op, first)), adopt(work_out(op, second)));
  } else {
    add_into<T>(op, {first, second},
                {destination<T>(std::forward<Destinations>(into))...});
  }
}

}  // namespace detail

}  // namespace stan::math::gpu

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_AD_ADJOINTS_CONTRIBUTION_HPP_
