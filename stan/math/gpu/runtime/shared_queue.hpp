#ifndef STAN_MATH_GPU_RUNTIME_SHARED_QUEUE_HPP_
#define STAN_MATH_GPU_RUNTIME_SHARED_QUEUE_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <atomic>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "stan/math/gpu/runtime/error.hpp"

namespace stan::math::gpu::detail {

/**
 * An in-order queue, shared by all that may have to wait for its work. Its
 * stream closes it at its end; after that there is nothing to wait for.
 */
class shared_queue {
 public:
  explicit shared_queue(cl::CommandQueue queue) : queue_(std::move(queue)) {}

  /** For the stream that keeps it open. */
  cl::CommandQueue& handle() { return queue_; }

  bool is_open() const { return open_; }

  /** Makes all later work on `other` wait for what is queued here so far. */
  void precede(shared_queue& other) {
    if (&other == this) return;
    cl::Event marker;
    {
      const std::lock_guard<std::mutex> lock(mutex_);
      if (!is_open() || queue_() == other.queue_()) return;
      check(clEnqueueMarkerWithWaitList(queue_(), 0, nullptr, &marker()),
            "clEnqueueMarkerWithWaitList");
      check(clFlush(queue_()), "clFlush");
    }
    check(clEnqueueBarrierWithWaitList(other.queue_(), 1, &marker(), nullptr),
          "clEnqueueBarrierWithWaitList");
  }

  /** Waits for the work, in a destructor: a failure has nowhere to go. */
  void drain() noexcept {
    const std::lock_guard<std::mutex> lock(mutex_);
    if (open_) clFinish(queue_());
  }

  void close() noexcept {
    clFinish(queue_());
    const std::lock_guard<std::mutex> lock(mutex_);
    open_ = false;
    clReleaseCommandQueue(std::exchange(queue_(), nullptr));
  }

  /** Lets go without a call to the driver, as a forked child must. */
  void abandon() noexcept { queue_() = nullptr; }

 private:
  std::mutex mutex_;
  cl::CommandQueue queue_;
  std::atomic<bool> open_{true};
};

using queue_ptr = std::shared_ptr<shared_queue>;

/** Adds a queue to a list, from which the closed ones drop out. */
inline void enlist(std::vector<queue_ptr>& list, const queue_ptr& queue) {
  list.erase(std::remove_if(list.begin(), list.end(),
                            [](const queue_ptr& q) { return !q->is_open(); }),
             list.end());
  list.push_back(queue);
}

inline bool is_listed(const std::vector<queue_ptr>& list,
                      const queue_ptr& queue) {
  return std::find(list.begin(), list.end(), queue) != list.end();
}

/**
 * Makes this thread wait for `queue` as it ends. For the thread that calls
 * exit(), that is before any static destructor, so the driver is not taken
 * apart while it still compiles or runs a kernel.
 */
inline void drain_at_exit([[maybe_unused]] const queue_ptr& queue) {
#ifndef _WIN32
  thread_local bool has_ended = false;  // static destructors still call
  struct guard {
    std::vector<queue_ptr> queues;
    ~guard() {
      has_ended = true;
      if (is_forked_child()) return;
      for (const queue_ptr& used : queues) used->drain();
    }
  };
  if (has_ended) return;
  thread_local guard at_exit;
  if (!is_listed(at_exit.queues, queue)) enlist(at_exit.queues, queue);
#endif
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_SHARED_QUEUE_HPP_
