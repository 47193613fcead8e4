// Settings from environment variables. An empty variable counts as unset, and
// letter case does not matter.
#ifndef STAN_MATH_GPU_RUNTIME_SETTINGS_HPP_
#define STAN_MATH_GPU_RUNTIME_SETTINGS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <cstddef>
#include <initializer_list>
#include <string>

#include "stan/math/gpu/runtime/error.hpp"
#include "stan/math/gpu/support/environment.hpp"

namespace stan::math::gpu::detail {

/** The variable's value in lower case, which must be empty or one of `choices`.
 */
inline std::string choice_setting(const char* name,
                                  std::initializer_list<const char*> choices) {
  std::string value = lower_case(environment(name));
  std::string list;
  for (const char* choice : choices) {
    if (value.empty() || value == choice) return value;
    list += text(list.empty() ? "" : ", ", choice);
  }
  fail_opencl(CL_INVALID_VALUE, name, " is \"", environment(name),
              "\"; unset it, or use one of ", list);
}

inline bool switch_setting(const char* name) {
  return parse_switch(choice_setting(name, {"true", "1", "yes", "on", "false",
                                            "0", "no", "off"}))
      .value_or(false);
}

/** The variable's value, given in MiB, as bytes. */
inline std::size_t bytes_setting(const char* name, std::size_t if_unset) {
  const std::string value = environment(name);
  if (value.empty()) return if_unset;
  const auto mebibytes = parse_natural(value);
  if (!mebibytes || *mebibytes >> 40 != 0) {
    fail_opencl(CL_INVALID_VALUE, name, " is \"", value,
                "\", but must be a whole number of MiB");
  }
  return static_cast<std::size_t>(*mebibytes) << 20;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_SETTINGS_HPP_
