// Exceptions in a form that can be sent to other ranks.
#ifndef STAN_MATH_GPU_DISTRIBUTED_FAILURE_HPP_
#define STAN_MATH_GPU_DISTRIBUTED_FAILURE_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <atomic>
#include <exception>
#include <mutex>
#include <stdexcept>
#include <string>
#include <system_error>

#include "stan/math/gpu/err/domain_errors.hpp"
#include "stan/math/gpu/runtime/error.hpp"
#include "stan/math/gpu/support/integers.hpp"

namespace stan::math::gpu::detail {

/** An exception's message, and the nearest of some standard classes. */
struct sent_exception {
  enum kind : int {
    invalid_argument,
    domain,
    out_of_range,
    logic,
    opencl,
    runtime
  };

  static sent_exception of(const std::exception_ptr& thrown) {
    try {
      std::rethrow_exception(thrown);
    } catch (const std::invalid_argument& error) {
      return {invalid_argument, 0, error.what()};
    } catch (const std::domain_error& error) {
      return {domain, 0, error.what()};
    } catch (const std::out_of_range& error) {
      return {out_of_range, 0, error.what()};
    } catch (const std::logic_error& error) {
      return {logic, 0, error.what()};
    } catch (const std::system_error& error) {
      return {opencl, error.code().value(), error.what()};
    } catch (const std::exception& error) {
      return {runtime, 0, error.what()};
    } catch (...) {
      return {runtime, 0,
              error_text("another rank threw what is no std::exception")};
    }
  }

  [[noreturn]] void raise() const {
    // std::system_error would add the code's name to the message once more.
    struct same_text : std::system_error {
      same_text(int code, const std::string& all)
          : std::system_error(code, opencl_category::instance()), whole(all) {}
      const char* what() const noexcept override { return whole.what(); }
      std::runtime_error whole;
    };
    switch (type) {
      case invalid_argument:
        throw std::invalid_argument(message);
      case domain:
        throw std::domain_error(message);
      case out_of_range:
        throw std::out_of_range(message);
      case logic:
        throw std::logic_error(message);
      case opencl:
        throw same_text(code, message);
      default:
        throw std::runtime_error(message);
    }
  }

  int type;
  int code;
  std::string message;
};

/**
 * The first failure on one rank. A failed pivot spoils the later ones, so the
 * least counts, and any other failure comes before them all.
 */
class first_failure {
 public:
  static constexpr index none = index{1} << 40;

  /** Calls `work`, unless something has failed, and keeps what it throws. */
  template <typename Work>
  void attempt(Work work) noexcept {
    if (place() != none) return;
    try {
      work();
    } catch (const pivot_failure& failed) {
      keep(failed.pivot, failed.thrown);
    } catch (...) {
      keep(0, std::current_exception());
    }
  }

  /** Calls `factor`, whose std::domain_error is about pivots after `before`. */
  template <typename Factor>
  static void of_pivots(index before, Factor factor) {
    try {
      factor();
    } catch (const std::domain_error&) {
      throw pivot_failure{before + 1, std::current_exception()};
    }
  }

  index place() const { return place_.load(); }
  const std::exception_ptr& thrown() const { return thrown_; }

 private:
  struct pivot_failure {
    index pivot;
    std::exception_ptr thrown;
  };

  void keep(index place, const std::exception_ptr& thrown) {
    const std::lock_guard<std::mutex> lock(mutex_);
    if (place >= place_.load()) return;
    place_ = place;
    thrown_ = thrown;
  }

  std::mutex mutex_;
  std::atomic<index> place_{none};
  std::exception_ptr thrown_;
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_DISTRIBUTED_FAILURE_HPP_
