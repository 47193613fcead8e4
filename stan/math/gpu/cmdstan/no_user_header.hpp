// Stands in for CmdStan's user_header.hpp when a model has none.
#ifndef STAN_MATH_GPU_CMDSTAN_NO_USER_HEADER_HPP_
#define STAN_MATH_GPU_CMDSTAN_NO_USER_HEADER_HPP_

#endif  // STAN_MATH_GPU_CMDSTAN_NO_USER_HEADER_HPP_
