#ifndef STAN_MATH_GPU_MATRIX_CONTEXT_OPENCL_CONTEXT_HANDLE_HPP_
#define STAN_MATH_GPU_MATRIX_CONTEXT_OPENCL_CONTEXT_HANDLE_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <cstddef>
#include <initializer_list>
#include <mutex>
#include <stdexcept>
#include <string>
#include <vector>

#include "stan/math/gpu/matrix/context/current_stream.hpp"
#include "stan/math/gpu/support/shared_names.hpp"

namespace stan::math::gpu {

/**
 * The type of `opencl_context`. Every member may be called from any thread, and
 * throws std::system_error if the device cannot be started. Within a
 * stream_gpu::scope, the device in use and the queue are that stream's.
 */
class opencl_context_handle {
 public:
  /** The OpenCL context of the device in use. */
  cl::Context& context() const { return current()->context; }

  /** The in-order queue that this thread's calls go through. */
  cl::CommandQueue& queue() const {
    const detail::queue_ptr& in_use = detail::current_stream().queue();
    detail::drain_at_exit(in_use);
    return in_use->handle();
  }

  /** The device in use, as a vector of one. */
  std::vector<cl::Device> device() const {
    return {cl::Device(current()->info.handle, true)};
  }

  /** Its platform, as a vector of one. */
  std::vector<cl::Platform> platform() const {
    return {cl::Platform(current()->info.platform)};
  }

  /** The device in use, why it was chosen, and the kernel path. */
  std::string description() const {
    const detail::stream& on = detail::current_stream();
    const detail::device_info& info = on.device().info;
    const std::string path = detail::backend_of<double>(on).description();
    const std::lock_guard<std::mutex> lock(base().mutex_);
    const bool selected = &on.device() == base().selected_;
    return detail::text(info.name, " (", info.kind(), ", platform ",
                        info.platform_id, ", device ", info.device_id, "): ",
                        selected ? base().reason_ : "the device of a stream",
                        "; kernel path: ", path);
  }

  /** Every platform and device with its ID, even if none can be used. */
  std::string capabilities() const {
    detail::check_process();
    // Some drivers are not safe against two threads starting them at once.
    const std::lock_guard<std::mutex> lock(base().mutex_);
    return detail::describe(detail::query_platforms());
  }

  /** The most work-items that a group may have. */
  int max_workgroup_size() const {
    return static_cast<int>(current()->info.largest_group);
  }

  /**
   * Adds a group of kernels in OpenCL C, to be compiled when first asked for.
   * Registering the same source again does nothing.
   * @throw std::invalid_argument if a name is taken by other source
   */
  void register_kernels(const std::vector<std::string>& names,
                        const std::string& source) const {
    const detail::operation op("register_kernels");
    if (detail::is_forked_child()) detail::check_process();
    const std::lock_guard<std::mutex> lock(base().mutex_);
    auto& sources = base().user_sources_;
    for (const std::string& name : names) {
      const auto found = sources.find(name);
      if (found != sources.end() && found->second != source) {
        detail::fail<std::invalid_argument>("a different kernel named ", name,
                                            " is already registered");
      }
    }
    for (const std::string& name : names) sources[name] = source;
  }

  /** As above, for names in braces. */
  void register_kernels(std::initializer_list<const char*> names,
                        const std::string& source) const {
    register_kernels(std::vector<std::string>(names.begin(), names.end()),
                     source);
  }

  /**
   * A kernel object of the caller's own. Its group is compiled once a device.
   * @throw std::invalid_argument if no kernel of that name is registered
   */
  cl::Kernel get_kernel(const std::string& name) const {
    const detail::operation op("get_kernel");
    detail::device* in_use = current();
    std::unique_lock<std::mutex> lock(base().mutex_);
    const auto found = base().user_sources_.find(name);
    if (found == base().user_sources_.end()) {
      detail::fail<std::invalid_argument>(
          "no kernel named ", name,
          " is registered; add it with register_kernels");
    }
    const std::string source = found->second;
    lock.unlock();
    return detail::create_kernel(in_use->programs.user_program(source, name),
                                 name.c_str());
  }

  /**
   * Switches device, by the IDs that capabilities() prints. Older matrices stay
   * on their device and can still be used, but not together with newer ones.
   */
  void select_device(int platform_id, int device_id) const {
    const detail::operation op("select_device");
    detail::device_registry::select(
        {{"select_device's platform_id", std::to_string(platform_id)},
         {"select_device's device_id", std::to_string(device_id)}});
  }

  /** Waits for the work in queue(). */
  void finish() const {
    const detail::operation op("finish");
    detail::current_stream().finish();
  }

  /** The device memory that the library holds. */
  memory_usage memory() const { return current()->pool.usage(); }

  /** Gives pooled memory back to the driver. */
  void release_memory() const { current()->pool.release(); }

  /** Bounds the free memory that is kept for reuse. */
  void set_pool_limit(std::size_t bytes) const {
    current()->pool.set_limit(bytes);
  }

  /**
   * Each kernel's device time since the last call, the longest first. It is
   * empty unless the environment has STAN_OPENCL_PROFILE=1.
   */
  std::vector<kernel_time> profile() const { return current()->times.take(); }

  /** What all threads have asked of all devices. It does not start OpenCL. */
  device_counters counters() const { return detail::counters.read(); }

 private:
  static opencl_context_base& base() {
    return opencl_context_base::getInstance();
  }
  static detail::device* current() { return &detail::current_device(); }
};

/** The device in use. It has no state, so globals may use it too. */
inline opencl_context_handle opencl_context;

}  // namespace stan::math::gpu

namespace stan_math_gpu_shared {
using stan::math::gpu::opencl_context;
using stan::math::gpu::opencl_context_base;
}  // namespace stan_math_gpu_shared

namespace stan::math {
using gpu::device_counters;
using gpu::kernel_time;
using gpu::memory_usage;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_MATRIX_CONTEXT_OPENCL_CONTEXT_HANDLE_HPP_
