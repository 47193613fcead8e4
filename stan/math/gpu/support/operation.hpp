#ifndef STAN_MATH_GPU_SUPPORT_OPERATION_HPP_
#define STAN_MATH_GPU_SUPPORT_OPERATION_HPP_

#include <string>
#include <utility>

#include "stan/math/gpu/support/text.hpp"

namespace stan::math::gpu::detail {

/**
 * Names the public function that this thread is in, for error messages. When
 * one public function calls another, the outer name stands.
 */
class operation {
 public:
  explicit operation(const char* name) : outer_(current()) {
    if (outer_ == nullptr) current() = name;
  }
  ~operation() { current() = outer_; }
  operation(const operation&) = delete;
  operation& operator=(const operation&) = delete;

  static const char* name() {
    return current() != nullptr ? current() : "opencl_context";
  }

 private:
  static const char*& current() {
    thread_local const char* name = nullptr;
    return name;
  }

  const char* outer_;
};

/** While this lasts, it is what to do if this thread runs out of memory. */
class memory_advice {
 public:
  explicit memory_advice(const char* sentence)
      : outer_(std::exchange(current(), sentence)) {}
  ~memory_advice() { current() = outer_; }
  memory_advice(const memory_advice&) = delete;
  memory_advice& operator=(const memory_advice&) = delete;

  static const char* or_else(const char* sentence) {
    return current() != nullptr ? current() : sentence;
  }

 private:
  static const char*& current() {
    thread_local const char* sentence = nullptr;
    return sentence;
  }

  const char* outer_;
};

/** An error's text: the operation's name, and then `parts`. */
template <typename... Parts>
std::string error_text(const Parts&... parts) {
  return text(operation::name(), ": ", parts...);
}

/** Throws `Error` with the operation's name and then `parts`. */
template <typename Error, typename... Parts>
[[noreturn]] void fail(const Parts&... parts) {
  throw Error(error_text(parts...));
}

}  // namespace stan::math::gpu::detail
#endif  // STAN_MATH_GPU_SUPPORT_OPERATION_HPP_
