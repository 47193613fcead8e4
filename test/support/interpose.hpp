// For code that defines OpenCL's functions again, in front of the real ones.
#ifndef TEST_SUPPORT_INTERPOSE_HPP_
#define TEST_SUPPORT_INTERPOSE_HPP_

#include <dlfcn.h>

#include <cstddef>
#include <cstring>

#include "stan/math/gpu/runtime/opencl.hpp"

/** The real function of this name. */
#define REAL(name)                                                  \
  ([] {                                                             \
    static const auto real =                                        \
        reinterpret_cast<decltype(&name)>(dlsym(RTLD_NEXT, #name)); \
    return real;                                                    \
  }())

namespace test {

/** Replies to a clGet...Info call. */
inline cl_int answer(const void* data, std::size_t bytes, std::size_t capacity,
                     void* value, std::size_t* needed) {
  if (needed != nullptr) *needed = bytes;
  if (value != nullptr && capacity < bytes) return CL_INVALID_VALUE;
  if (value != nullptr) std::memcpy(value, data, bytes);
  return CL_SUCCESS;
}

}  // namespace test
#endif  // TEST_SUPPORT_INTERPOSE_HPP_
