// A USER_HEADER for CmdStan: the functions that stan_math_gpu.stanfunctions
// declares. With the library switched off they are Stan's own functions.
//
// Arguments may be Eigen expressions, so each is evaluated once, by to_ref.
#ifndef STAN_MATH_GPU_CMDSTAN_HPP_
#define STAN_MATH_GPU_CMDSTAN_HPP_

#include <ostream>

#include "stan/math/gpu/cmdstan/resident/gpu_functions.hpp"
#include "stan/math/gpu/cmdstan/vecchia.hpp"
#include "stan/math/gpu/matrix/eigen.hpp"

#ifndef STAN_MATH_GPU_LINKED
#include "stan/math/gpu/cmdstan/compiled/bridge.cpp"         // NOLINT
#include "stan/math/gpu/cmdstan/compiled/covariances.cpp"    // NOLINT
#include "stan/math/gpu/cmdstan/compiled/device.cpp"         // NOLINT
#include "stan/math/gpu/cmdstan/compiled/gpu_functions.cpp"  // NOLINT
#include "stan/math/gpu/cmdstan/compiled/matrix.cpp"         // NOLINT
#endif

#ifdef STAN_MATH_GPU_BESIDE_STAN

// Returns an R from the device, where that can give Stan's result. Forward-mode
// derivatives and empty matrices are left to Stan's own functions, which
// follow.
#ifdef STAN_MATH_GPU
#define STAN_MATH_GPU_TRY(has_entries, R, ...)                        \
  if constexpr (!stan::is_fvar<stan::scalar_type_t<R>>::value) {      \
    if (has_entries)                                                  \
      return stan::math::gpu::detail::resident::call_gpu_function<R>( \
          __VA_ARGS__);                                               \
  }
#else
#define STAN_MATH_GPU_TRY(has_entries, R, ...)
#endif

#define STAN_MATH_GPU_VECCHIA(name, Parameter, ...)                      \
  using result = stan::return_type_t<Y, A, R, S, Parameter>;             \
  STAN_MATH_GPU_TRY(!x.empty(), result, "gpu_gp_vecchia_" #name "_lpdf", \
                    Propto, stan::math::to_ref(y), x, neighbours, sigma, \
                    __VA_ARGS__)                                         \
  return stan::math::gpu::detail::host_vecchia_lpdf<Propto, result>(     \
      "gpu_gp_vecchia_" #name "_lpdf",                                   \
      [&](const X& some) {                                               \
        return stan::math::gp_##name##_cov(some, __VA_ARGS__);           \
      },                                                                 \
      stan::math::to_ref(y), x, sigma, neighbours)

#define STAN_MATH_GPU_GP(name, Parameter, ...)                                \
  using result [[maybe_unused]] = stan::return_type_t<Y, A, R, S, Parameter>; \
  STAN_MATH_GPU_TRY(!x.empty(), result, "gpu_gp_" #name "_lpdf", Propto,      \
                    stan::math::to_ref(y), x, sigma, __VA_ARGS__)             \
  return stan::math::multi_normal_cholesky_lpdf<Propto>(                      \
      y, Eigen::VectorXd::Zero(x.size()).eval(),                              \
      stan::math::cholesky_decompose(                                         \
          stan::math::add_diag(stan::math::gp_##name##_cov(x, __VA_ARGS__),   \
                               stan::math::square(sigma))))

/** y ~ N(0, gp_exp_quad_cov(x, alpha, rho) + sigma^2 I). */
template <bool Propto, typename Y, typename X, typename A, typename R,
          typename S>
stan::return_type_t<Y, A, R, S> gpu_gp_exp_quad_lpdf(
    const Y& y, const X& x, const A& alpha, const R& rho, const S& sigma,
    std::ostream* /*messages*/) {
  STAN_MATH_GPU_GP(exp_quad, double, alpha, rho);
}

/** y ~ N(0, gp_exponential_cov(x, alpha, rho) + sigma^2 I). */
template <bool Propto, typename Y, typename X, typename A, typename R,
          typename S>
stan::return_type_t<Y, A, R, S> gpu_gp_exponential_lpdf(
    const Y& y, const X& x, const A& alpha, const R& rho, const S& sigma,
    std::ostream* /*messages*/) {
  STAN_MATH_GPU_GP(exponential, double, alpha, rho);
}

/** y ~ N(0, gp_matern32_cov(x, alpha, rho) + sigma^2 I). */
template <bool Propto, typename Y, typename X, typename A, typename R,
          typename S>
stan::return_type_t<Y, A, R, S> gpu_gp_matern32_lpdf(
    const Y& y, const X& x, const A& alpha, const R& rho, const S& sigma,
    std::ostream* /*messages*/) {
  STAN_MATH_GPU_GP(matern32, double, alpha, rho);
}

/** y ~ N(0, gp_matern52_cov(x, alpha, rho) + sigma^2 I). */
template <bool Propto, typename Y, typename X, typename A, typename R,
          typename S>
stan::return_type_t<Y, A, R, S> gpu_gp_matern52_lpdf(
    const Y& y, const X& x, const A& alpha, const R& rho, const S& sigma,
    std::ostream* /*messages*/) {
  STAN_MATH_GPU_GP(matern52, double, alpha, rho);
}

/** y ~ N(0, gp_periodic_cov(x, alpha, rho, period) + sigma^2 I). */
template <bool Propto, typename Y, typename X, typename A, typename R,
          typename P, typename S>
stan::return_type_t<Y, A, R, P, S> gpu_gp_periodic_lpdf(
    const Y& y, const X& x, const A& alpha, const R& rho, const P& period,
    const S& sigma, std::ostream* /*messages*/) {
  STAN_MATH_GPU_GP(periodic, P, alpha, rho, period);
}

/** Vecchia's approximation of gpu_gp_exp_quad_lpdf. */
template <bool Propto, typename Y, typename X, typename A, typename R,
          typename S>
stan::return_type_t<Y, A, R, S> gpu_gp_vecchia_exp_quad_lpdf(
    const Y& y, const X& x, const A& alpha, const R& rho, const S& sigma,
    int neighbours, std::ostream* /*messages*/) {
  STAN_MATH_GPU_VECCHIA(exp_quad, double, alpha, rho);
}

/** Vecchia's approximation of gpu_gp_exponential_lpdf. */
template <bool Propto, typename Y, typename X, typename A, typename R,
          typename S>
stan::return_type_t<Y, A, R, S> gpu_gp_vecchia_exponential_lpdf(
    const Y& y, const X& x, const A& alpha, const R& rho, const S& sigma,
    int neighbours, std::ostream* /*messages*/) {
  STAN_MATH_GPU_VECCHIA(exponential, double, alpha, rho);
}

/** Vecchia's approximation of gpu_gp_matern32_lpdf. */
template <bool Propto, typename Y, typename X, typename A, typename R,
          typename S>
stan::return_type_t<Y, A, R, S> gpu_gp_vecchia_matern32_lpdf(
    const Y& y, const X& x, const A& alpha, const R& rho, const S& sigma,
    int neighbours, std::ostream* /*messages*/) {
  STAN_MATH_GPU_VECCHIA(matern32, double, alpha, rho);
}

/** Vecchia's approximation of gpu_gp_matern52_lpdf. */
template <bool Propto, typename Y, typename X, typename A, typename R,
          typename S>
stan::return_type_t<Y, A, R, S> gpu_gp_vecchia_matern52_lpdf(
    const Y& y, const X& x, const A& alpha, const R& rho, const S& sigma,
    int neighbours, std::ostream* /*messages*/) {
  STAN_MATH_GPU_VECCHIA(matern52, double, alpha, rho);
}

/** Vecchia's approximation of gpu_gp_periodic_lpdf. */
template <bool Propto, typename Y, typename X, typename A, typename R,
          typename P, typename S>
stan::return_type_t<Y, A, R, P, S> gpu_gp_vecchia_periodic_lpdf(
    const Y& y, const X& x, const A& alpha, const R& rho, const P& period,
    const S& sigma, int neighbours, std::ostream* /*messages*/) {
  STAN_MATH_GPU_VECCHIA(periodic, P, alpha, rho, period);
}

#undef STAN_MATH_GPU_GP
#undef STAN_MATH_GPU_VECCHIA

/** Stan's multi_normal_lpdf for one vector. */
template <bool Propto, typename Y, typename Mu, typename S>
stan::return_type_t<Y, Mu, S> gpu_multi_normal_lpdf(
    const Y& y, const Mu& mu, const S& Sigma, std::ostream* /*messages*/) {
  using stan::math::to_ref;
  using result [[maybe_unused]] = stan::return_type_t<Y, Mu, S>;
  STAN_MATH_GPU_TRY(Sigma.size() > 0 && y.size() > 0, result,
                    "gpu_multi_normal_lpdf", Propto, to_ref(y), to_ref(mu),
                    to_ref(Sigma))
  return stan::math::multi_normal_lpdf<Propto>(to_ref(y), to_ref(mu),
                                               to_ref(Sigma));
}

/** Stan's cholesky_decompose. */
template <typename M>
stan::math::gpu::detail::host_matrix<stan::return_type_t<M>>
gpu_cholesky_decompose(const M& A, std::ostream* /*messages*/) {
  using result [[maybe_unused]] =
      stan::math::gpu::detail::host_matrix<stan::return_type_t<M>>;
  STAN_MATH_GPU_TRY(A.size() > 0, result, "gpu_cholesky_decompose", false,
                    stan::math::to_ref(A))
  return stan::math::cholesky_decompose(A).eval();
}

/** Stan's inverse_spd. */
template <typename M>
stan::math::gpu::detail::host_matrix<stan::return_type_t<M>> gpu_inverse_spd(
    const M& A, std::ostream* /*messages*/) {
  using result [[maybe_unused]] =
      stan::math::gpu::detail::host_matrix<stan::return_type_t<M>>;
  STAN_MATH_GPU_TRY(A.size() > 0, result, "gpu_inverse_spd", false,
                    stan::math::to_ref(A))
  return stan::math::inverse_spd(A).eval();
}

/** The product of two matrices. */
template <typename M1, typename M2>
stan::math::gpu::detail::host_matrix<stan::return_type_t<M1, M2>> gpu_multiply(
    const M1& A, const M2& B, std::ostream* /*messages*/) {
  using result [[maybe_unused]] =
      stan::math::gpu::detail::host_matrix<stan::return_type_t<M1, M2>>;
  STAN_MATH_GPU_TRY(A.size() > 0 && B.size() > 0, result, "gpu_multiply", false,
                    stan::math::to_ref(A), stan::math::to_ref(B))
  return stan::math::multiply(A, B).eval();
}

#undef STAN_MATH_GPU_TRY

#endif  // STAN_MATH_GPU_BESIDE_STAN
#endif  // STAN_MATH_GPU_CMDSTAN_HPP_
