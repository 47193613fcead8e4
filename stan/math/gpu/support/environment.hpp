#ifndef STAN_MATH_GPU_SUPPORT_ENVIRONMENT_HPP_
#define STAN_MATH_GPU_SUPPORT_ENVIRONMENT_HPP_

#include <cstdlib>
#include <string>

namespace stan::math::gpu::detail {

/** A variable's value without the spaces around it; empty if it is unset. */
inline std::string environment(const char* name) {
  constexpr const char* spaces = " \t\r\n";
  const char* found = std::getenv(name);
  std::string value = found != nullptr ? found : "";
  value.erase(value.find_last_not_of(spaces) + 1);
  return value.erase(0, value.find_first_not_of(spaces));
}

}  // namespace stan::math::gpu::detail
#endif  // STAN_MATH_GPU_SUPPORT_ENVIRONMENT_HPP_
