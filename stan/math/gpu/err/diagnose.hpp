// Finds the entry to blame. This waits, so it runs only once a check has
// failed.
#ifndef STAN_MATH_GPU_ERR_DIAGNOSE_HPP_
#define STAN_MATH_GPU_ERR_DIAGNOSE_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <optional>

#include "stan/math/gpu/blas/reduce.hpp"
#include "stan/math/gpu/err/domain_errors.hpp"
#include "stan/math/gpu/matrix/host_transfer.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* is_not_finite = "isfinite(a) ? 0 : 1";

struct position {
  index i;
  index j;
};

/** The first entry, column by column, at which a formula of 0s and 1s is 1. */
template <typename T>
STAN_MATH_GPU_RARE std::optional<position> find_first(const char* formula,
                                                      const view<T>& A,
                                                      const view<T>& B = {},
                                                      same<T> s = 0) {
  const auto first_set = [](const view<T>& flags) {
    const host_matrix<T> host = download(flags);
    index i = 0;
    while (i < host.size() && host.data()[i] == 0) ++i;
    return i;
  };
  if (A.empty()) return std::nullopt;
  const view<T> counts = allocate<T>(A.owner(), A.cols, 1);
  sum_columns(counts.transpose(), formula, A, B, s);
  const index j = first_set(counts);
  if (j == A.cols) return std::nullopt;
  const view<T> flags = allocate<T>(A.owner(), A.rows, 1);
  map(flags, formula, A.col(j), B.empty() ? B : B.col(j), s);
  return position{first_set(flags), j};
}

template <typename T>
STAN_MATH_GPU_RARE T entry(const view<T>& A, index i, index j) {
  return download(A.block(i, j, 1, 1))(0, 0);
}

/** Throws if A has an entry that is not finite. */
template <typename T>
STAN_MATH_GPU_RARE void diagnose_not_finite(const char* name,
                                            const view<T>& A) {
  if (const auto at = find_first(is_not_finite, A))
    fail_not_finite(name, at->i, at->j, entry(A, at->i, at->j));
}

/** Throws if A differs from its transpose by more than `allowed`. */
template <typename T>
STAN_MATH_GPU_RARE void diagnose_asymmetry(const char* name, const view<T>& A,
                                           same<T> allowed) {
  if (const auto at =
          find_first("fabs(a - b) > s ? 1 : 0", A, A.transpose(), allowed)) {
    fail_not_symmetric(name, at->i, at->j, entry(A, at->i, at->j),
                       entry(A, at->j, at->i));
  }
}

/** Throws if A has a zero on its diagonal. */
template <typename T>
STAN_MATH_GPU_RARE void diagnose_zero_diagonal(const char* name,
                                               const view<T>& A) {
  const view<T> d = full(A.diagonal());
  if (const auto at = find_first("a == 0 ? 1 : 0", d))
    fail_zero_diagonal(name, at->i, d.rows);
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_ERR_DIAGNOSE_HPP_
