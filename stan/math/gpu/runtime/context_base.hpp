#ifndef STAN_MATH_GPU_RUNTIME_CONTEXT_BASE_HPP_
#define STAN_MATH_GPU_RUNTIME_CONTEXT_BASE_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "stan/math/gpu/runtime/device_choice.hpp"
#include "stan/math/gpu/runtime/tensor_path.hpp"

namespace stan::math::gpu {

namespace detail {
/** The device on which new matrices are made. */
inline device* current_device();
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
  friend detail::device* detail::current_device();

  opencl_context_base() = default;

  /** The device in use. A failed start leaves nothing, so it can be retried. */
  detail::device* current() {
    detail::check_process();
    if (detail::device* in_use = current_) return in_use;
    const std::lock_guard<std::mutex> lock(mutex_);
    if (current_ == nullptr) open(detail::configured_request());
    return current_;
  }

  void select(const detail::device_request& request) {
    detail::check_process();
    const std::lock_guard<std::mutex> lock(mutex_);
    detail::device* before = current_;
    open(request);
    if (before != nullptr && before != current_) before->pool.release();
  }

  STAN_MATH_GPU_RARE void open(const detail::device_request& request) {
    detail::device_choice choice =
        detail::choose_device(detail::query_platforms(), request);
    detail::device*& slot = devices_[detail::text(choice.info.platform_id, " ",
                                                  choice.info.device_id)];
    if (slot == nullptr) {
      auto opened = std::make_unique<detail::device>(std::move(choice.info));
      detail::choose_kernel_path(opened.get());
      slot = opened.release();
    }
    reason_ = std::move(choice.reason);
    current_ = slot;
  }

  std::mutex mutex_;
  std::atomic<detail::device*> current_{nullptr};
  std::string reason_;
  detail::registry<detail::device*> devices_;   ///< by their two IDs
  detail::registry<std::string> user_sources_;  ///< by kernel name
};

inline detail::device* detail::current_device() {
  return opencl_context_base::getInstance().current();
}

}  // namespace stan::math::gpu

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_CONTEXT_BASE_HPP_
