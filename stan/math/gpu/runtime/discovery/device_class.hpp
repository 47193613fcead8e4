// The three kinds of device that kernels are shaped for.
#ifndef STAN_MATH_GPU_RUNTIME_DISCOVERY_DEVICE_CLASS_HPP_
#define STAN_MATH_GPU_RUNTIME_DISCOVERY_DEVICE_CLASS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <string>

#include "stan/math/gpu/runtime/discovery/device_info.hpp"
#include "stan/math/gpu/runtime/settings.hpp"

namespace stan::math::gpu::detail {

enum class device_class {
  gpu,      ///< large work-groups
  cpu,      ///< groups of one work-item, which uses vectors
  minimal,  ///< 8 KiB of local memory, and any number of work-items
};

inline device_class classify(const device_info& info) {
  std::string name =
      choice_setting("STAN_OPENCL_TUNING", {"gpu", "cpu", "minimal"});
  // A CPU's driver that offers no vectors imitates a small GPU.
  if (name.empty())
    name = !info.is_cpu() ? "gpu" : info.float_lanes > 1 ? "cpu" : "minimal";
  if (name == "minimal" || info.local_bytes < 32 << 10 ||
      (name == "gpu" && info.largest_group < 128))
    return device_class::minimal;
  return name == "gpu" ? device_class::gpu : device_class::cpu;
}

/** The work-items in a group, unless a kernel's build allows fewer. */
inline int usual_group(device_class kind) {
  return kind == device_class::gpu ? 256 : kind == device_class::cpu ? 1 : 16;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_DISCOVERY_DEVICE_CLASS_HPP_
