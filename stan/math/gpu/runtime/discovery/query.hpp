// Answers from OpenCL's clGet...Info calls. `ask(what, size, data,
// size_needed)` is such a call, bound to its object, and `call` is its name.
#ifndef STAN_MATH_GPU_RUNTIME_DISCOVERY_QUERY_HPP_
#define STAN_MATH_GPU_RUNTIME_DISCOVERY_QUERY_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cstddef>
#include <string>
#include <type_traits>
#include <vector>

#include "stan/math/gpu/runtime/error.hpp"

namespace stan::math::gpu::detail {

template <typename Entry, typename Ask>
std::vector<Entry> query_list(const char* call, Ask ask, cl_uint what) {
  std::size_t bytes = 0;
  check(ask(what, 0, nullptr, &bytes), call);
  std::vector<Entry> entries(bytes / sizeof(Entry));
  if (bytes > 0) check(ask(what, bytes, entries.data(), nullptr), call);
  return entries;
}

/** A number, a handle or a string. */
template <typename Value, typename Ask>
Value query(const char* call, Ask ask, cl_uint what) {
  if constexpr (std::is_same_v<Value, std::string>) {
    const std::vector<char> chars = query_list<char>(call, ask, what);
    return {chars.begin(), std::find(chars.begin(), chars.end(), '\0')};
  } else {
    Value value{};
    // NOLINTNEXTLINE: a handle is a pointer
    check(ask(what, sizeof(Value), &value, nullptr), call);
    return value;
  }
}

template <typename Value>
Value query_queue(cl_command_queue queue, cl_command_queue_info what) {
  return query<Value>(
      "clGetCommandQueueInfo",
      [queue](auto... rest) { return clGetCommandQueueInfo(queue, rest...); },
      what);
}

template <typename Value>
Value query_buffer(cl_mem buffer, cl_mem_info what) {
  return query<Value>(
      "clGetMemObjectInfo",
      [buffer](auto... rest) { return clGetMemObjectInfo(buffer, rest...); },
      what);
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_DISCOVERY_QUERY_HPP_
