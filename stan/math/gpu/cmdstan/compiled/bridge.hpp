// What the files of this folder share. They are compiled once for all of a
// CmdStan's models.
#ifndef STAN_MATH_GPU_CMDSTAN_COMPILED_BRIDGE_HPP_
#define STAN_MATH_GPU_CMDSTAN_COMPILED_BRIDGE_HPP_

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <cstddef>
#include <string_view>

#include "stan/math/gpu/ad/rules/factors.hpp"
#include "stan/math/gpu/cmdstan/resident/call.hpp"
#include "stan/math/gpu/prob/covariance/var_function.hpp"
#include "stan/math/gpu/prob/matrix_densities.hpp"

namespace stan::math::gpu::detail::resident {

using entries = ad::entries<double>;

/** A number whose adjoint goes to Stan's node. Stan's mark for unset, NaN,
 * takes none. */
expression from_stan(const scalar& x);

/** A number or a vector, as a number or a column. */
expression number_or_column(const argument& x);

/** Which terms of a normal density Stan keeps, given its covariance. It goes by
 * type, not by value. */
inline ad::kept constants_for(const argument& covariance, bool propto) {
  return !propto             ? ad::kept::all
         : covariance.is_var ? ad::kept::determinant
                             : ad::kept::exponent;
}

/** The same for any density of up to four arguments. */
inline ad::kept_summands summands_for(const arguments& a, bool propto) {
  ad::kept_summands keeps{!propto};
  for (std::size_t k = 0; k < a.size(); ++k) keeps.is_var.at(k) = a[k].is_var;
  return keeps;
}

/** The covariance function that cov:: has under this name. Its parameters are
 * the arguments from `first` to `last`. */
cov::var_function<double> covariance_of(std::string_view name,
                                        const argument* first,
                                        const argument* last);

}  // namespace stan::math::gpu::detail::resident

#endif  // STAN_MATH_GPU_IN_STAN
#endif  // STAN_MATH_GPU_CMDSTAN_COMPILED_BRIDGE_HPP_
