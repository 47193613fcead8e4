#ifndef STAN_MATH_GPU_RUNTIME_PROGRAM_COMPILER_HPP_
#define STAN_MATH_GPU_RUNTIME_PROGRAM_COMPILER_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <string>

#include "stan/math/gpu/runtime/counters.hpp"
#include "stan/math/gpu/runtime/discovery/device_info.hpp"

namespace stan::math::gpu::detail {

/** Builds programs from source for one device. */
class compiler {
 public:
  compiler(cl_context context, const device_info& info)
      : context_(context), info_(info) {}

  /** `name` is a kernel of the program, for messages. */
  cl::Program build(const std::string& source, const char* name,
                    const std::string& options) {
    cl_int code = CL_SUCCESS;
    const char* chars = source.c_str();
    cl::Program program(
        clCreateProgramWithSource(context_, 1, &chars, nullptr, &code));
    check(code, "clCreateProgramWithSource");
    ++counters.builds;
    code =
        clBuildProgram(program(), 1, &info_.handle,
                       ("-cl-std=CL1.2" + options).c_str(), nullptr, nullptr);
    if (code != CL_SUCCESS) {
      fail_opencl(code, "the kernel ", name, " did not build on ", info_.name,
                  "\n", log_of(program), "clBuildProgram failed");
    }
    return program;
  }

 private:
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
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_PROGRAM_COMPILER_HPP_
