// Finds the entry to blame. This waits, so it runs only once a check has
// failed.
#ifndef STAN_MATH_GPU_ERR_DIAGNOSE_HPP_
#define STAN_MATH_GPU_ERR_DIAGNOSE_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <optional>

#include "stan/math/gpu/core/symmetry.hpp"
#include "stan/math/gpu/err/domain_errors.hpp"
#include "stan/math/gpu/expr/host_copy.hpp"
#include "stan/math/gpu/expr/reduce.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* is_not_finite = "isfinite(x0) ? 0 : 1";

struct position {
  index i;
  index j;
};

/** The first entry, column by column, at which a formula of 0s and 1s is 1. */
template <typename T>
std::optional<position> find_first(stream& on, const formula<T>& flag) {
  const domain& D = flag.views().front();
  if (D.empty()) return std::nullopt;
  const view<T> found = allocate<T>(on, D.cols + 1, 1);
  const view<int> places = allocate<int>(on, D.cols + 1, 1);
  reduce(on, reduction::argmax, results::per_column, found.below(1).transpose(),
         flag, D, 1, places.below(1).transpose());
  reduce(on, reduction::argmax, results::per_column, found.top(1),
         {"x0", found.below(1)}, found.below(1).template as<void>(), 1,
         places.top(1));
  if (download_entry(on, found) != 1) return std::nullopt;
  const index j = download_entry(on, places);
  return position{download_entry(on, places, 1 + j), j};
}

/** Throws if A has an entry that is not finite. */
template <typename T>
void diagnose_not_finite(stream& on, const char* name, const view<T>& A) {
  if (const auto at = find_first<T>(on, {is_not_finite, A}))
    fail_not_finite(name, at->i, at->j, download_entry(on, A, at->i, at->j));
}

/** Throws if A has an asymmetry above `floor`. */
template <typename T>
void diagnose_asymmetry(stream& on, const char* name, const view<T>& A,
                        same<T> floor) {
  formula<T> flag("asymmetry(view(data0, X0), i, j, x0, x1) > s0 ? 1 : 0", A,
                  A.transpose(), floor);
  if (const auto at = find_first(on, flag.calling(symmetry_source))) {
    fail_not_symmetric(name, at->i, at->j, download_entry(on, A, at->i, at->j),
                       download_entry(on, A, at->j, at->i));
  }
}

/** Throws if A has a zero on its diagonal. */
template <typename T>
void diagnose_zero_diagonal(stream& on, const char* name, const view<T>& A) {
  const view<T> d = full(on, A.diagonal());
  if (const auto at = find_first<T>(on, {"x0 == 0 ? 1 : 0", d}))
    fail_zero_diagonal(name, at->i, d.rows);
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_ERR_DIAGNOSE_HPP_
