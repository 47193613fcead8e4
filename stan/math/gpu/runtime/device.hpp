#ifndef STAN_MATH_GPU_RUNTIME_DEVICE_HPP_
#define STAN_MATH_GPU_RUNTIME_DEVICE_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <array>
#include <atomic>
#include <cstddef>
#include <mutex>
#include <string>
#include <system_error>
#include <utility>

#include "stan/math/gpu/runtime/memory_pool.hpp"
#include "stan/math/gpu/runtime/profiler.hpp"
#include "stan/math/gpu/runtime/program_cache.hpp"
#include "stan/math/gpu/runtime/tuning.hpp"

namespace stan::math::gpu::detail {

/** Page-locked host memory that large transfers pass through. */
struct staging_area {
  static constexpr std::size_t rooms = 4;
  static constexpr std::size_t room_bytes = 2 << 20;

  std::mutex mutex;  ///< held for a whole transfer
  cl::Buffer buffer;
  void* mapped = nullptr;
};

/**
 * One opened device: its queue, memory and kernels. Once in use it is never
 * destroyed, so matrices and other threads can refer to it until the end.
 */
class device {
 public:
  STAN_MATH_GPU_RARE explicit device(device_info chosen)
      : info(std::move(chosen)),
        shapes(choose_tuning(info)),
        profiling(environment_choice("STAN_OPENCL_PROFILE", {"0", "1"}) == "1"),
        context(create_context()),
        queue(create_queue()),
        pool(environment_bytes("STAN_OPENCL_POOL_MIB", info.global_bytes / 4)),
        programs(context(), info) {}

  const device_info info;
  tuning shapes;
  tensor_tuning tensor_shapes{};
  const bool profiling;
  cl::Context context;
  cl::CommandQueue queue;
  memory_pool pool;
  program_cache programs;
  profiler times;
  staging_area staging;
  // Through these, groups of the tensor path wait for each other. They are all
  // zero between launches.
  cl::Buffer progress;  ///< the dataflow kernels' counters
  cl::Buffer mail;      ///< the letters of a solve with one vector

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
      make_room();
      code = attempt();
    }
    if (is_out_of_memory(code)) fail_for_memory(code, name, bytes_wanted);
    check(code, name);
  }

  /** A new buffer, which the caller must release. */
  STAN_MATH_GPU_RARE cl_mem create_buffer(std::size_t bytes,
                                          cl_mem_flags flags = 0) {
    // A CPU driver that allocates at first use may abort if it then cannot.
    if (info.is_cpu()) flags |= CL_MEM_ALLOC_HOST_PTR;
    cl_mem buffer = nullptr;
    call(
        "clCreateBuffer",
        [&] {
          cl_int code = CL_SUCCESS;
          buffer = clCreateBuffer(context(), CL_MEM_READ_WRITE | flags, bytes,
                                  nullptr, &code);
          return code;
        },
        bytes);
    return buffer;
  }

  /** Zeroes the first `bytes` of a buffer, a multiple of 4. */
  void clear(cl_mem buffer, std::size_t bytes) {
    const cl_uint zero = 0;
    call("clEnqueueFillBuffer", [&] {
      return clEnqueueFillBuffer(queue(), buffer, &zero, sizeof(zero), 0, bytes,
                                 0, nullptr, nullptr);
    });
  }

  void finish() {
    check_process();
    check(clFinish(queue()), "clFinish");
    note_wait();
  }

  /** Bounds the queue, which otherwise grows for a program that never waits. */
  void note_launch() {
    if (++launches_queued_ > most_launches_queued) finish();
  }
  void note_wait() { launches_queued_ = 0; }

  bool on_tensor_path() const { return tensor_; }

  void start_tensor_path() { tensor_ = true; }

  void use_portable_path(const std::string& why) {
    const std::lock_guard<std::mutex> lock(mutex_);
    tensor_ = false;
    why_portable_ = why;
  }

  /** A kernel of the tensor path; if it does not build, that path ends. */
  kernel* tensor_kernel(const recipe& wanted) {
    try {
      return &programs.exact(wanted);
    } catch (const std::system_error& error) {
      if (error.code().value() != CL_BUILD_PROGRAM_FAILURE) throw;
      use_portable_path(
          text("its fast kernel ", wanted.name(), " failed to build"));
      return nullptr;
    }
  }

  std::string kernel_path() const {
    const std::lock_guard<std::mutex> lock(mutex_);
    if (tensor_)
      return text("tensor (compute capability ", tensor_shapes.capability / 10,
                  ".0)");
    return text("portable (", shapes.name, " tuning; ", why_portable_, ")");
  }

 private:
  static constexpr int most_launches_queued = 1 << 14;

  STAN_MATH_GPU_RARE void make_room() {
    pool.release();
    finish();
  }

  [[noreturn]] STAN_MATH_GPU_RARE void fail_for_memory(
      cl_int code, const char* name, std::size_t bytes_wanted) const {
    fail_opencl(
        code, info.name, " is out of memory in ", name, ", with ",
        bytes_wanted > 0 ? text(bytes_wanted, " bytes wanted and ") : "",
        pool.usage().in_use, " of its ", info.global_bytes,
        " bytes held by this process. Free some matrices, or use smaller ones");
  }

  cl::Context create_context() const {
    const std::array<cl_context_properties, 3> properties = {
        CL_CONTEXT_PLATFORM,
        reinterpret_cast<cl_context_properties>(info.platform), 0};
    cl_int code = CL_SUCCESS;
    cl::Context created(clCreateContext(properties.data(), 1, &info.handle,
                                        nullptr, nullptr, &code));
    check(code, "clCreateContext");
    return created;
  }

  // A user's file may ask for OpenCL 2 or later, which deprecates 1.2's only
  // way.
#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#endif
  cl::CommandQueue create_queue() const {
    cl_int code = CL_SUCCESS;
    cl::CommandQueue created(
        clCreateCommandQueue(context(), info.handle,
                             profiling ? CL_QUEUE_PROFILING_ENABLE : 0, &code));
    check(code, "clCreateCommandQueue");
    return created;
  }

#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif

  std::atomic<int> launches_queued_{0};
  std::atomic<bool> tensor_{false};
  mutable std::mutex mutex_;
  std::string why_portable_;
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_DEVICE_HPP_
