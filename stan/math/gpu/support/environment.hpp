#ifndef STAN_MATH_GPU_SUPPORT_ENVIRONMENT_HPP_
#define STAN_MATH_GPU_SUPPORT_ENVIRONMENT_HPP_

#include <cstdlib>
#include <optional>
#include <string>

#include "stan/math/gpu/support/text.hpp"

namespace stan::math::gpu::detail {

/** A variable's value without the spaces around it; empty if it is unset. */
inline std::string environment(const char* name) {
  constexpr const char* spaces = " \t\r\n";
  const char* found = std::getenv(name);
  std::string value = found != nullptr ? found : "";
  value.erase(value.find_last_not_of(spaces) + 1);
  return value.erase(0, value.find_first_not_of(spaces));
}

/** A switch's value, in any letter case; nothing if it is empty or no switch.
 */
inline std::optional<bool> parse_switch(const std::string& value) {
  const std::string word = lower_case(value);
  if (word == "true" || word == "1" || word == "yes" || word == "on")
    return true;
  if (word == "false" || word == "0" || word == "no" || word == "off")
    return false;
  return std::nullopt;
}

}  // namespace stan::math::gpu::detail
#endif  // STAN_MATH_GPU_SUPPORT_ENVIRONMENT_HPP_
