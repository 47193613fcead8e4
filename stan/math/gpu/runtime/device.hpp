#ifndef STAN_MATH_GPU_RUNTIME_DEVICE_HPP_
#define STAN_MATH_GPU_RUNTIME_DEVICE_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <array>
#include <memory>
#include <utility>

#include "stan/math/gpu/runtime/discovery/device_class.hpp"
#include "stan/math/gpu/runtime/memory/memory_pool.hpp"
#include "stan/math/gpu/runtime/memory/published_buffers.hpp"
#include "stan/math/gpu/runtime/memory/staging_pool.hpp"
#include "stan/math/gpu/runtime/profiler.hpp"
#include "stan/math/gpu/runtime/program/program_cache.hpp"

namespace stan::math::gpu::detail {

class stream;
struct backends;

inline cl::Context create_context(const device_info& info) {
  const std::array<cl_context_properties, 3> properties = {
      CL_CONTEXT_PLATFORM,
      reinterpret_cast<cl_context_properties>(info.platform), 0};
  cl_int code = CL_SUCCESS;
  cl::Context created(clCreateContext(properties.data(), 1, &info.handle,
                                      nullptr, nullptr, &code));
  check(code, "clCreateContext");
  return created;
}

/**
 * What is fixed about one device in one context: its limits, its programs, its
 * pool and its back ends. Once in use it is never destroyed, so matrices and
 * other threads can refer to it until the end.
 */
struct device {
  device(device_info chosen, cl::Context in)
      : info(std::move(chosen)),
        kind(classify(info)),
        group(usual_group(kind)),
        profiling(switch_setting("STAN_OPENCL_PROFILE")),
        context(std::move(in)),
        pool(bytes_setting("STAN_OPENCL_POOL_MIB", info.global_bytes / 4)),
        programs(context(), info) {}

  const device_info info;
  const device_class kind;
  const int group;  ///< the usual size of a work-group
  const bool profiling;
  cl::Context context;
  memory_pool pool;
  staging_pool staging;
  published_buffers published;
  program_cache programs;
  profiler times;
  std::shared_ptr<stream> default_stream;  ///< for calls outside any scope
  std::shared_ptr<backends> kernels;
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_DEVICE_HPP_
