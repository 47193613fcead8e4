// Compiles kernels on first use, once.
#ifndef STAN_MATH_GPU_RUNTIME_PROGRAM_CACHE_HPP_
#define STAN_MATH_GPU_RUNTIME_PROGRAM_CACHE_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cstddef>
#include <mutex>
#include <string>
#include <utility>

#include "stan/math/gpu/runtime/device_info.hpp"
#include "stan/math/gpu/runtime/recipe.hpp"
#include "stan/math/gpu/runtime/registry.hpp"

namespace stan::math::gpu::detail {

/** A compiled built-in kernel. */
struct kernel {
  const char* name = nullptr;  ///< set once it is built
  cl::Kernel handle;
  int group = 0;
  std::mutex arguments;  ///< held from setting the arguments to the launch
};

inline cl::Kernel create_kernel(const cl::Program& program, const char* name) {
  cl_int code = CL_SUCCESS;
  cl::Kernel created(clCreateKernel(program(), name, &code));
  if (code != CL_SUCCESS)
    fail_opencl(code, "clCreateKernel failed for the kernel ", name);
  return created;
}

class program_cache {
 public:
  program_cache(cl_context context, const device_info& info)
      : context_(context), info_(info) {}

  /** The kernel, in the largest group up to the recipe's that it can run in. */
  kernel& portable(const recipe& wanted) { return find(wanted, true); }

  /** The kernel in exactly the recipe's group. */
  kernel& exact(const recipe& wanted) { return find(wanted, false); }

  /** The program for source that a user registered. */
  const cl::Program& user_program(const std::string& source,
                                  const std::string& name) {
    const std::lock_guard<std::mutex> lock(mutex_);
    cl::Program& program = user_programs_[source];
    if (program() == nullptr)
      program = build(source, name.c_str(), "-cl-std=CL1.2");
    return program;
  }

 private:
  STAN_MATH_GPU_SHARED kernel& find(const recipe& wanted, bool may_shrink) {
    const std::lock_guard<std::mutex> lock(mutex_);
    kernel& found = kernels_[wanted.key()];
    if (found.name == nullptr) compile(&found, wanted, may_shrink);
    return found;
  }

  STAN_MATH_GPU_RARE void compile(kernel* made, const recipe& wanted,
                                  bool may_shrink) const {
    cl::Kernel handle;
    made->group = wanted.group();
    std::size_t limit = (std::max)(info_.largest_group, std::size_t{1});
    do {
      while (static_cast<std::size_t>(made->group) > limit && may_shrink)
        made->group /= 2;
      // Without -w, some drivers print their warnings.
      handle = create_kernel(
          build(wanted.source(made->group), wanted.name(), "-cl-std=CL1.2 -w"),
          wanted.name());
      check(clGetKernelWorkGroupInfo(handle(), info_.handle,
                                     CL_KERNEL_WORK_GROUP_SIZE, sizeof(limit),
                                     &limit, nullptr),
            "clGetKernelWorkGroupInfo");
    } while (may_shrink && limit > 0 &&
             static_cast<std::size_t>(made->group) > limit);
    made->handle = std::move(handle);
    made->name = wanted.name();
  }

  cl::Program build(const std::string& source, const char* name,
                    const char* options) const {
    cl_int code = CL_SUCCESS;
    const char* letters = source.c_str();
    cl::Program program(
        clCreateProgramWithSource(context_, 1, &letters, nullptr, &code));
    check(code, "clCreateProgramWithSource");
    code =
        clBuildProgram(program(), 1, &info_.handle, options, nullptr, nullptr);
    if (code != CL_SUCCESS) {
      const std::string log =
          query_text("clGetProgramBuildInfo", [&](auto... rest) {
            clGetProgramBuildInfo(program(), info_.handle, CL_PROGRAM_BUILD_LOG,
                                  rest...);
            return CL_SUCCESS;  // a missing log must not hide the first error
          });
      fail_opencl(code, "the kernel ", name, " did not build on ", info_.name,
                  "\n", log, "clBuildProgram failed");
    }
    return program;
  }

  cl_context context_;
  const device_info& info_;
  std::mutex mutex_;
  registry<kernel> kernels_;             ///< by their recipes' keys
  registry<cl::Program> user_programs_;  ///< by source
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_PROGRAM_CACHE_HPP_
