// Settings from environment variables. An empty variable counts as unset.
#ifndef STAN_MATH_GPU_RUNTIME_ENVIRONMENT_HPP_
#define STAN_MATH_GPU_RUNTIME_ENVIRONMENT_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <string>

#include "stan/math/gpu/runtime/error.hpp"

namespace stan::math::gpu::detail {

inline std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

/** The variable's value, which must be empty or one of `choices`. */
STAN_MATH_GPU_RARE inline std::string environment_choice(
    const char* name, std::initializer_list<const char*> choices) {
  std::string value = environment(name);
  std::string list;
  for (const char* choice : choices) {
    if (value.empty() || value == choice) return value;
    list += text(list.empty() ? "" : ", ", choice);
  }
  fail_opencl(CL_INVALID_VALUE, name, " is \"", value,
              "\"; unset it, or use one of ", list);
}

/** The variable's value, given in MiB, as bytes. */
STAN_MATH_GPU_RARE inline std::size_t environment_bytes(const char* name,
                                                        std::size_t if_unset) {
  const std::string value = environment(name);
  if (value.empty()) return if_unset;
  const std::int64_t mebibytes = parse_natural(value);
  if (mebibytes < 0 || mebibytes >> 40 != 0) {
    fail_opencl(CL_INVALID_VALUE, name, " is \"", value,
                "\", but must be a whole number of MiB");
  }
  return static_cast<std::size_t>(mebibytes) << 20;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_ENVIRONMENT_HPP_
