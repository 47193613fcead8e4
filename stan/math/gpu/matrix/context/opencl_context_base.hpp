#ifndef STAN_MATH_GPU_MATRIX_CONTEXT_OPENCL_CONTEXT_BASE_HPP_
#define STAN_MATH_GPU_MATRIX_CONTEXT_OPENCL_CONTEXT_BASE_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "stan/math/gpu/backend/choose.hpp"
#include "stan/math/gpu/runtime/discovery/device_choice.hpp"

namespace stan::math::gpu {

namespace detail {

class device_registry;

}  // namespace detail

/**
 * The state behind `opencl_context`. It is made on first use and never
 * destroyed, since drivers may be gone by the time static destructors run.
 */
class opencl_context_base {
 public:
  /** The one instance. Making it does not start OpenCL. */
  static opencl_context_base& getInstance() {
    static auto* instance = new opencl_context_base;
    return *instance;
  }

  opencl_context_base(const opencl_context_base&) = delete;
  opencl_context_base& operator=(const opencl_context_base&) = delete;

 private:
  friend class opencl_context_handle;
  friend class detail::device_registry;

  opencl_context_base() = default;

  std::mutex mutex_;
  std::vector<std::unique_ptr<detail::device>> devices_;
  std::map<std::pair<int, int>, detail::device*> by_ids_;  ///< in our contexts
  std::atomic<detail::device*> selected_{nullptr};
  std::string reason_;                               ///< for that choice
  std::map<std::string, std::string> user_sources_;  ///< by kernel name
};

namespace detail {

/** Opens devices. A failed start leaves nothing, so it can be tried again. */
class device_registry {
 public:
  /** The device for new matrices outside any scope. */
  static device& selected() {
    check_process();
    if (device* in_use = state().selected_) return *in_use;
    const std::lock_guard<std::mutex> lock(state().mutex_);
    if (state().selected_ == nullptr) choose(configured_request());
    return *state().selected_;
  }

  static void select(const device_request& request) {
    check_process();
    const std::lock_guard<std::mutex> lock(state().mutex_);
    device* before = state().selected_;
    choose(request);
    if (before != nullptr && before != state().selected_)
      before->pool.release();
  }

  /** The device that a caller's queue is on, in that queue's context. */
  static device& of_queue(cl_command_queue queue) {
    auto* context = query_queue<cl_context>(queue, CL_QUEUE_CONTEXT);
    auto* handle = query_queue<cl_device_id>(queue, CL_QUEUE_DEVICE);
    const std::lock_guard<std::mutex> lock(state().mutex_);
    for (const auto& known : state().devices_) {
      if (known->context() == context && known->info.handle == handle)
        return *known;
    }
    device_info info = query_device(handle);
    for (const platform_info& platform : query_platforms()) {
      for (const device_info& listed : platform.devices) {
        if (listed.handle == handle) info = listed;
      }
    }
    require_usable(info);
    check(clRetainContext(context), "clRetainContext");
    return open(info, cl::Context(context));
  }

 private:
  static opencl_context_base& state() {
    return opencl_context_base::getInstance();
  }

  static void require_usable(const device_info& info) {
    if (info.is_known_wrong()) {
      fail_opencl(
          CL_INVALID_DEVICE, info.name,
          " gives wrong results on large problems, since it ends a kernel's "
          "loops after 65,535 turns. "
          "To run on the CPU, install PoCL (pocl-opencl-icd) and select that");
    }
    if (info.is_outdated()) {
      fail_opencl(CL_INVALID_DEVICE, info.name, " has only ", info.language,
                  ", but the kernels need OpenCL C 1.2. Update its driver, or "
                  "select another device");
    }
  }

  static void choose(const device_request& request) {
    auto [info, reason] =
        choose_device(query_platforms(), request, driver_advice);
    require_usable(info);
    device*& slot = state().by_ids_[{info.platform_id, info.device_id}];
    if (slot == nullptr) slot = &open(info, create_context(info));
    state().reason_ = std::move(reason);
    state().selected_ = slot;
  }

  static device& open(const device_info& info, cl::Context context) {
    auto opened =
        std::make_unique<device>(with_true_limits(info), std::move(context));
    opened->default_stream = std::make_shared<stream>(*opened);
    opened->kernels = choose_backends(*opened->default_stream);
    return *state().devices_.emplace_back(std::move(opened));
  }
};

}  // namespace detail

}  // namespace stan::math::gpu

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_MATRIX_CONTEXT_OPENCL_CONTEXT_BASE_HPP_
