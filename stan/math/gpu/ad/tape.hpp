// Where a forward pass leaves the steps of its reverse pass.
#ifndef STAN_MATH_GPU_AD_TAPE_HPP_
#define STAN_MATH_GPU_AD_TAPE_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <atomic>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

namespace stan::math::gpu::detail::ad {

class tape {
 public:
  virtual ~tape() = default;

  /** Has `back` run in the reverse pass, before all that were recorded earlier.
   */
  virtual void record(std::function<void()> back) = 0;

  /** Keeps a function that throws if it knows why a later result is NaN. */
  virtual void watch(const std::function<void()>& /*diagnose*/) {}
  /** Calls those functions. */
  virtual void diagnose() const {}

  /** Whether sums come to the host at once, for a caller that needs each value.
   */
  virtual bool wants_numbers() const { return false; }

  /** Hears of each operation, whether or not it has a derivative. */
  virtual void note_operation() {}

  /** No other tape has had this number. */
  std::uint64_t id() const { return id_; }

  /** This thread's, or null. */
  static tape*& current() {
    thread_local tape* mine = nullptr;
    return mine;
  }

 private:
  static std::uint64_t next_id() {
    static std::atomic<std::uint64_t> last{0};
    return ++last;
  }

  std::uint64_t id_ = next_id();
};

/** A tape that is its thread's while it lasts. */
class scoped_tape : public tape {
 public:
  scoped_tape() : outer_(std::exchange(current(), this)) {}
  ~scoped_tape() override { current() = outer_; }
  scoped_tape(const scoped_tape&) = delete;
  scoped_tape& operator=(const scoped_tape&) = delete;

  void record(std::function<void()> back) override {
    steps_.push_back(std::move(back));
  }
  void watch(const std::function<void()>& diagnose) override {
    watched_.push_back(diagnose);
  }

  void diagnose() const override {
    for (const auto& f : watched_) f();
  }

  /** Each step frees what it held, once it has run. */
  void run_backwards() {
    for (; !steps_.empty(); steps_.pop_back()) steps_.back()();
  }

 private:
  tape* outer_;
  std::vector<std::function<void()>> steps_;
  std::vector<std::function<void()>> watched_;
};

}  // namespace stan::math::gpu::detail::ad

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_AD_TAPE_HPP_
