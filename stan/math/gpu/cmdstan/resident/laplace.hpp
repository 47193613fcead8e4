// Stan's embedded Laplace approximation. Its solver is replaced as a whole.
#ifndef STAN_MATH_GPU_CMDSTAN_RESIDENT_LAPLACE_HPP_
#define STAN_MATH_GPU_CMDSTAN_RESIDENT_LAPLACE_HPP_

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <optional>
#include <tuple>
#include <type_traits>

#include "stan/math/gpu/cmdstan/resident/call.hpp"
#include "stan/math/gpu/cmdstan/resident/deferral.hpp"

namespace stan::math::gpu::detail::resident {

/** Stan's options, with its defaults. */
struct laplace_controls {
  int block_size;
  std::optional<Eigen::VectorXd> guess = {};
  double tolerance = 1.49012e-8;
  int max_steps = 500;
  int solver = 1;
  int max_line_search_steps = 1000;
  bool may_change_solver = true;
};

template <typename Options>
laplace_controls with_options(int block_size, const Options& o) {
  return {block_size,
          Eigen::VectorXd(stan::math::value_of(std::get<0>(o))),
          stan::math::value_of(std::get<1>(o)) * 1.0,
          std::get<2>(o),
          std::get<3>(o),
          std::get<4>(o),
          std::get<5>(o) > 0};
}

/** Given K, it gives the log marginal; given a generator too, a draw of the
 * latent vector. */
struct latent_model {
  site& at;
  const char* likelihood;  ///< the user's function, or "poisson_log" or
                           ///< "bernoulli_logit"
  bool is_users;
  references given;  ///< its arguments after the latent vector
  laplace_controls controls;

  outcome operator()(const arguments& a) const;
};

template <typename Stans, typename... A>
auto laplace(Stans stans, const latent_model& model,
             A&&... covariance_and_generator) {
  using R = std::decay_t<decltype(stans())>;
  const outcome found =
      resident::attempt(model.at, model, covariance_and_generator...);
  return found ? resident::from_term<R>(*found) : stans();
}

}  // namespace stan::math::gpu::detail::resident

#endif  // STAN_MATH_GPU_IN_STAN
#endif  // STAN_MATH_GPU_CMDSTAN_RESIDENT_LAPLACE_HPP_
