// The checks of a constrained matrix. Each takes two names, and then the
// matrix. It passes what Stan surely would, and leaves the rest to Stan.
#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include "stan/math/gpu/cmdstan/compiled/require.hpp"

namespace stan::math::gpu::detail::resident::functions {

/** Runs `check(matrix)` if the matrix is on the device. */
template <typename Check>
outcome checked(const arguments& a, Check check) {
  if (a[2].where != place::device || a[2].size() == 1) return {};
  check(a[2].on_device());
  return term(0.0);
}

inline bool is_near_one(const array_gpu<double>& x) {
  return gpu::max(gpu::abs(x - 1)) <= stans_tolerance / 2;
}

outcome check_cov_matrix(const arguments& a) {
  return checked(a, stans_cholesky);
}

outcome check_corr_matrix(const arguments& a) {
  return checked(a, [](const variable& A) {
    require(is_near_one(A.value.diagonal().array()));
    stans_cholesky(A);
  });
}

outcome check_cholesky_factor(const arguments& a) {
  return checked(a, require_cholesky_factor);
}

outcome check_cholesky_factor_corr(const arguments& a) {
  return checked(a, [](const variable& L) {
    require_cholesky_factor(L);
    require(L.rows() == L.cols() &&
            is_near_one(gpu::rows_dot_self(L.value.array()).array()));
  });
}

/** `sign` is 1 for a lower bound, and -1 for an upper one. */
inline outcome check_bound(const arguments& a, double sign) {
  if (a[3].kind != form::number) return {};
  return checked(a, [&](const variable& A) {
    require(gpu::min(sign * A.value.array()) >= sign * a[3].number.value);
  });
}

outcome check_greater_or_equal(const arguments& a) { return check_bound(a, 1); }
outcome check_less_or_equal(const arguments& a) { return check_bound(a, -1); }

}  // namespace stan::math::gpu::detail::resident::functions

#endif  // STAN_MATH_GPU_IN_STAN
