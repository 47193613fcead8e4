#ifndef STAN_MATH_GPU_RUNTIME_PROGRAM_COMPILER_HPP_
#define STAN_MATH_GPU_RUNTIME_PROGRAM_COMPILER_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <atomic>
#include <new>
#include <string>

#include "stan/math/gpu/runtime/counters.hpp"
#include "stan/math/gpu/runtime/discovery/device_info.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* damaged_cache_advice =
    "the driver's cache of kernels may be damaged: delete it (PoCL's is "
    "POCL_CACHE_DIR, or else ~/.cache/pocl), and start the program again";

/** That of a program which is built for one device. */
inline std::string binary_of(const cl::Program& program) {
  std::size_t bytes = 0;
  check(clGetProgramInfo(program(), CL_PROGRAM_BINARY_SIZES, sizeof(bytes),
                         &bytes, nullptr),
        "clGetProgramInfo");
  std::string binary(bytes, '\0');
  char* start = binary.data();
  check(clGetProgramInfo(program(), CL_PROGRAM_BINARIES, sizeof(start), &start,
                         nullptr),
        "clGetProgramInfo");
  return binary;
}

/** Builds programs from source for one device. */
class compiler {
 public:
  compiler(cl_context context, const device_info& info)
      : context_(context), info_(info) {
    watch_for_exit();
  }

  /** `name` is a kernel of the program, for messages. */
  cl::Program build(const std::string& source, const char* name,
                    const std::string& options) {
    require_compiler(name);
    cl_int code = CL_SUCCESS;
    const char* chars = source.c_str();
    cl::Program program(
        clCreateProgramWithSource(context_, 1, &chars, nullptr, &code));
    check(code, "clCreateProgramWithSource");
    ++counters.builds;
    const std::string all_options = language + options;
    try {
      // LLVM may abort when memory runs out, and its first build takes 130 MB.
      if (!has_built_.load()) std::string().reserve(160 << 20);
      // If the driver takes all memory, this is freed to make the error with.
      std::string spare;
      spare.reserve(1 << 20);
      code = clBuildProgram(program(), 1, &info_.handle, all_options.c_str(),
                            nullptr, nullptr);
    } catch (const std::bad_alloc&) {
      // It may have passed through the driver's C code, which still holds its
      // locks.
      program() = nullptr;
      out_of_memory_ = true;
      require_compiler(name);
    }
    if (!has_built_.exchange(true)) watch_for_exit();
    if (code != CL_SUCCESS) {
      const std::string log = log_of(program);
      fail_opencl(code, "the kernel ", name, " did not build on ", info_.name,
                  "\n", log,
                  contains(log, "error") ? ""
                                         : text(host_advice, "If it has both, ",
                                                damaged_cache_advice, ".\n"),
                  "clBuildProgram failed");
    }
    return program;
  }

  /** Some drivers want the options that the binary was built with. */
  cl::Program load(const std::string& binary, const std::string& options) {
    const std::size_t bytes = binary.size();
    const auto* start = reinterpret_cast<const unsigned char*>(binary.data());
    cl_int code = CL_SUCCESS;
    cl::Program program(clCreateProgramWithBinary(
        context_, 1, &info_.handle, &bytes, &start, nullptr, &code));
    check(code, "clCreateProgramWithBinary");
    check(clBuildProgram(program(), 1, &info_.handle,
                         (language + options).c_str(), nullptr, nullptr),
          "clBuildProgram");
    return program;
  }

 private:
  static constexpr const char* language = "-cl-std=CL1.2";
  static constexpr const char* host_advice =
      "The driver's compiler needs some 600 MB of memory (ulimit -v), and a "
      "cache folder that it can write, under HOME or XDG_CACHE_HOME.\n";

  void require_compiler(const char* name) const {
    if (out_of_memory_) {
      fail_opencl(
          CL_OUT_OF_HOST_MEMORY,
          "the driver's compiler ran out of host memory, and cannot build ",
          name, ". Start the program again with more (ulimit -v)");
    }
    if (exiting) {
      fail_opencl(
          CL_COMPILER_NOT_AVAILABLE,
          "the program is ending, and the driver's compiler with it, so ", name,
          " cannot be built. Make this call before main returns");
    }
  }

  std::string log_of(const cl::Program& program) const {
    const auto ask = [&](auto... what) {
      clGetProgramBuildInfo(program(), info_.handle, what...);
      return CL_SUCCESS;  // a missing log must not hide the first error
    };
    return query<std::string>("clGetProgramBuildInfo", ask,
                              CL_PROGRAM_BUILD_LOG);
  }

  cl_context context_;
  const device_info& info_;
  std::atomic<bool> has_built_{false};
  std::atomic<bool> out_of_memory_{false};
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_PROGRAM_COMPILER_HPP_
