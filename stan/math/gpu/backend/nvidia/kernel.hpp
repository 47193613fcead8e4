// Builds and starts the tensor kernels, which a driver may refuse.
#ifndef STAN_MATH_GPU_BACKEND_NVIDIA_KERNEL_HPP_
#define STAN_MATH_GPU_BACKEND_NVIDIA_KERNEL_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "stan/math/gpu/backend/nvidia/tuning.hpp"

namespace stan::math::gpu::detail::nvidia {

inline constexpr const char* ptx_source =
#include "stan/math/gpu/backend/nvidia/ptx.cl"
    ;  // NOLINT(whitespace/semicolon)

/** A kernel that this device cannot run. Nothing of its work has been done. */
struct unusable_kernel {
  std::string why;
};

inline kernel_spec tensor_spec(const tuning& shapes, const char* name,
                               std::vector<const char*> sources, int group) {
  sources.insert(sources.begin(),
                 {view_source, status_source, refinement_source, ptx_source});
  kernel_spec spec = kernel_spec::of<double>(name, std::move(sources), group);
  spec.fix_group().define("CAPABILITY", shapes.capability);
  return spec;
}

/**
 * Builds a kernel, and calls `run(kernel)` to launch it.
 * @throw unusable_kernel if its build or its first launch ever fails, other
 * than for want of memory
 */
template <typename Run>
void with_kernel(stream& on, const kernel_spec& spec, Run run) {
  kernel* k = nullptr;
  try {
    k = &kernel_for(on, spec);
    run(*k);
  } catch (const std::system_error& error) {
    const int code = error.code().value();
    if ((k != nullptr && k->has_launched) || code == CL_OUT_OF_HOST_MEMORY ||
        code == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
        code == CL_INVALID_BUFFER_SIZE)
      throw;
    throw unusable_kernel{text("the kernel ", spec.name(), " failed to ",
                               k == nullptr ? "build" : "launch", " with ",
                               error_name(code))};
  }
}

}  // namespace stan::math::gpu::detail::nvidia

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_NVIDIA_KERNEL_HPP_
