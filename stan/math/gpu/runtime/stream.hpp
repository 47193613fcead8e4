#ifndef STAN_MATH_GPU_RUNTIME_STREAM_HPP_
#define STAN_MATH_GPU_RUNTIME_STREAM_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <atomic>
#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "stan/math/gpu/runtime/device.hpp"
#include "stan/math/gpu/runtime/shared_queue.hpp"

namespace stan::math::gpu::detail {

// A user's file may ask for OpenCL 2 or later, which deprecates 1.2's only way.
#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#endif
inline cl::CommandQueue create_queue(const device& on) {
  cl_int code = CL_SUCCESS;
  cl::CommandQueue created(clCreateCommandQueue(
      on.context(), on.info.handle,
      on.profiling ? CL_QUEUE_PROFILING_ENABLE : 0, &code));
  check(code, "clCreateCommandQueue");
  return created;
}
#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif

/**
 * What changes with work: an in-order queue on a device, and the memory that
 * its commands use in turn. Threads may share one. It waits for its work as it
 * ends.
 */
class stream {
 public:
  stream(detail::device& on, cl::CommandQueue queue)
      : device_(on),
        is_profiled_(on.profiling && (query_queue<cl_command_queue_properties>(
                                          queue(), CL_QUEUE_PROPERTIES) &
                                      CL_QUEUE_PROFILING_ENABLE) != 0),
        queue_(std::make_shared<shared_queue>(std::move(queue))) {}

  explicit stream(detail::device& on) : stream(on, create_queue(on)) {}

  ~stream() {
    if (is_forked_child()) {
      queue_->abandon();
      for (auto& [name, buffer] : scratch_) buffer() = nullptr;
      return;
    }
    queue_->close();
  }

  stream(const stream&) = delete;
  stream& operator=(const stream&) = delete;

  detail::device& device() const { return device_; }
  const queue_ptr& queue() const { return queue_; }
  cl_command_queue handle() const { return queue_->handle()(); }
  bool is_profiled() const { return is_profiled_; }

  /**
   * Makes one call that returns an OpenCL code. Drivers may put off allocating
   * until a buffer is used, so any call can run out of memory; then the pool is
   * emptied and the call is made again.
   */
  template <typename Call>
  void call(const char* name, Call attempt, std::size_t bytes_wanted = 0) {
    check_process();
    cl_int code = attempt();
    if (is_out_of_memory(code)) {
      device_.pool.release();
      finish();
      code = attempt();
    }
    if (is_out_of_memory(code)) fail_for_memory(code, name, bytes_wanted);
    check(code, name);
  }

  /** A new buffer, which the caller must release. */
  cl_mem create_buffer(std::size_t bytes, cl_mem_flags flags = 0) {
    // The driver frees a buffer only once the work queued on it is done.
    constexpr std::size_t most_awaiting_release = std::size_t{128} << 20;
    if (device_.pool.bytes_released() - released_at_wait_.load() >
        most_awaiting_release)
      finish();
    // A CPU driver that allocates at first use may abort if it then cannot.
    if (device_.info.is_cpu()) flags |= CL_MEM_ALLOC_HOST_PTR;
    cl_mem buffer = nullptr;
    const auto create = [&] {
      cl_int code = CL_SUCCESS;
      buffer = clCreateBuffer(device_.context(), CL_MEM_READ_WRITE | flags,
                              bytes, nullptr, &code);
      return code;
    };
    call("clCreateBuffer", create, bytes);
    return buffer;
  }

  /** Zeroes the first `bytes` of a buffer, a multiple of 4. */
  void clear(cl_mem buffer, std::size_t bytes) {
    const cl_uint zero = 0;
    call("clEnqueueFillBuffer", [&] {
      return clEnqueueFillBuffer(handle(), buffer, &zero, sizeof(zero), 0,
                                 bytes, 0, nullptr, nullptr);
    });
  }

  /**
   * This stream's buffer of a given name and size. It starts as zeros, and each
   * kernel that uses it must leave it so.
   */
  cl_mem zeroed_scratch(const std::string& name, std::size_t bytes) {
    const std::lock_guard<std::mutex> lock(mutex_);
    cl::Buffer& scratch = scratch_[name];
    if (scratch() == nullptr) {
      cl::Buffer fresh(create_buffer(bytes));
      clear(fresh(), bytes);
      scratch = std::move(fresh);
    }
    return scratch();
  }

  /**
   * Calls `beside(second stream)` and then `here()`, whose work may run at
   * once. Both come after all that is queued so far, and before all that
   * follows.
   */
  template <typename Beside, typename Here>
  void overlap(Beside beside, Here here) {
    stream& side = side_stream();
    queue_->precede(*side.queue_);
    try {
      beside(side);
      check(clFlush(side.handle()), "clFlush");
      here();
      side.queue_->precede(*queue_);
    } catch (...) {
      side.queue_->drain();  // before its memory goes back to the pool
      throw;
    }
  }

  void finish() {
    check_process();
    check(clFinish(handle()), "clFinish");
    note_wait();
  }

  /**
   * Comes before each launch. A driver need start nothing before a flush, and
   * the queue of a program that never waits would grow without end.
   */
  void note_launch() {
    constexpr int flush_interval = 64;
    constexpr int most_queued = 1 << 14;
    drain_at_exit(queue_);
    const int queued = ++launches_queued_;
    if (queued > most_queued) {
      finish();
    } else if (queued % flush_interval == 0) {
      check(clFlush(handle()), "clFlush");
    }
  }

  void note_wait() {
    ++counters.waits;
    launches_queued_ = 0;
    released_at_wait_ = device_.pool.bytes_released();
  }

 private:
  stream& side_stream() {
    const std::lock_guard<std::mutex> lock(mutex_);
    if (!side_) side_ = std::make_unique<stream>(device_);
    return *side_;
  }

  [[noreturn]] void fail_for_memory(cl_int code, const char* name,
                                    std::size_t bytes_wanted) const {
    fail_opencl(
        code, device_.info.name, " is out of memory in ", name, ", with ",
        bytes_wanted > 0 ? text(bytes_wanted, " bytes wanted and ") : "",
        device_.pool.usage().in_use, " of its ", device_.info.global_bytes,
        " bytes held by this process. ",
        memory_advice::or_else("Free some matrices, or use smaller ones"));
  }

  detail::device& device_;
  const bool is_profiled_;
  const queue_ptr queue_;
  std::atomic<int> launches_queued_{0};
  std::atomic<std::size_t> released_at_wait_{device_.pool.bytes_released()};
  std::mutex mutex_;
  std::map<std::string, cl::Buffer> scratch_;
  std::unique_ptr<stream> side_;
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_STREAM_HPP_
