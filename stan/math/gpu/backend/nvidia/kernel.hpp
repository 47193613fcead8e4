// Builds and starts this back end's kernels, which a driver may refuse.
#ifndef STAN_MATH_GPU_BACKEND_NVIDIA_KERNEL_HPP_
#define STAN_MATH_GPU_BACKEND_NVIDIA_KERNEL_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "stan/math/gpu/backend/nvidia/tuning.hpp"
#include "stan/math/gpu/runtime/watchdog.hpp"

namespace stan::math::gpu::detail::nvidia {

inline constexpr const char* real_source =
#include "stan/math/gpu/backend/nvidia/real.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* common_ptx_source =
#include "stan/math/gpu/backend/nvidia/ptx/common.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* tensor_ptx_source =
#include "stan/math/gpu/backend/nvidia/ptx/tensor.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* warp_source =
#include "stan/math/gpu/backend/nvidia/warp.cl"
    ;  // NOLINT(whitespace/semicolon)

/** A kernel that this device cannot run. Nothing of its work has been done. */
struct unusable_kernel {
  std::string why;
};

/** A kernel's name on the tensor cores, and in plain multiply-adds. */
struct kernel_names {
  const char* tensor;
  const char* fma;
};

template <typename T>
kernel_spec spec_of(const tuning& shapes, kernel_names names,
                    std::vector<const char*> sources, int group) {
  sources.insert(sources.begin(),
                 {view_source, status_source, refinement_source, real_source,
                  common_ptx_source, shapes.is_tensor ? tensor_ptx_source : "",
                  warp_source});
  kernel_spec spec = kernel_spec::of<T>(
      shapes.is_tensor ? names.tensor : names.fma, std::move(sources), group);
  spec.fix_group()
      .define("CAPABILITY", shapes.capability)
      .define("TENSOR", shapes.is_tensor);
  return spec;
}

/** Cards without fast tensor cores often drive a display, whose watchdog ends a
 * long launch. */
inline bool is_too_long(stream& on, const tuning& shapes, index rows,
                        index order) {
  return !shapes.is_tensor &&
         rows > pieces_per_launch(on.device().info,
                                  static_cast<double>(order * order));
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
