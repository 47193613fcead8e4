#ifndef STAN_MATH_GPU_DISTRIBUTED_PINNED_MEMORY_HPP_
#define STAN_MATH_GPU_DISTRIBUTED_PINNED_MEMORY_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <mutex>
#include <utility>

#include "stan/math/gpu/distributed/starpu.hpp"

namespace stan::math::gpu::detail {

/**
 * Gives StarPU its host memory, which it does not pin for OpenCL by itself. A
 * mapped buffer is pinned, and so moves to a GPU several times faster. Pinning
 * takes longer than that move, so what StarPU gives back is kept for it.
 */
class pinned_memory {
 public:
  /** With a null queue, or when the driver has no more, memory is ordinary. */
  static void supply_from(const cl::CommandQueue& queue) {
    const std::lock_guard<std::mutex> lock(state().mutex_);
    state().drop_spares(all);
    state().queue_ = queue;
    starpu_malloc_set_hooks(allocate, release);
  }

 private:
  static constexpr std::size_t all = SIZE_MAX;

  struct mapping {
    cl::CommandQueue queue;
    cl::Buffer buffer;
    std::size_t bytes;
  };

  static pinned_memory& state() {
    static auto* only = new pinned_memory;
    return *only;
  }

  static int allocate(unsigned /*node*/, void** address, std::size_t bytes,
                      int /*flags*/) {
    *address = state().map(bytes);
    if (*address == nullptr) *address = std::malloc(bytes);
    return *address != nullptr ? 0 : -ENOMEM;
  }

  static int release(unsigned /*node*/, void* address, std::size_t /*bytes*/,
                     int /*flags*/) {
    if (!state().take_back(address)) std::free(address);
    return 0;
  }

  void* map(std::size_t bytes) {
    const std::lock_guard<std::mutex> lock(mutex_);
    if (queue_() == nullptr) return nullptr;
    if (const auto spare = spares_.extract(bytes)) return spare.mapped();
    drop_spares(bytes);
    cl_context context = nullptr;
    clGetCommandQueueInfo(queue_(), CL_QUEUE_CONTEXT, sizeof(cl_context),
                          static_cast<void*>(&context), nullptr);
    cl::Buffer buffer(clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, bytes,
                                     nullptr, nullptr));
    if (buffer() == nullptr) return nullptr;
    void* address = clEnqueueMapBuffer(queue_(), buffer(), CL_TRUE,
                                       CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0,
                                       nullptr, nullptr, nullptr);
    if (address != nullptr)
      buffers_[address] = {queue_, std::move(buffer), bytes};
    return address;
  }

  bool take_back(void* address) {
    const std::lock_guard<std::mutex> lock(mutex_);
    const auto found = buffers_.find(address);
    if (found == buffers_.end()) return false;
    spares_.emplace(found->second.bytes, address);
    if (queue_() == nullptr) drop_spares(all);
    return true;
  }

  /** Frees at least `bytes`, if there are so many. */
  void drop_spares(std::size_t bytes) {
    for (std::size_t freed = 0; !spares_.empty() && freed < bytes;) {
      void* address = spares_.extract(spares_.begin()).mapped();
      const mapping m = buffers_.extract(address).mapped();
      clEnqueueUnmapMemObject(m.queue(), m.buffer(), address, 0, nullptr,
                              nullptr);
      clFinish(m.queue());
      freed += m.bytes;
    }
  }

  std::mutex mutex_;
  cl::CommandQueue queue_;
  std::map<void*, mapping> buffers_;
  std::multimap<std::size_t, void*> spares_;  ///< by their bytes
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_DISTRIBUTED_PINNED_MEMORY_HPP_
