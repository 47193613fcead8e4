#ifndef STAN_MATH_GPU_RUNTIME_PROGRAM_PROGRAM_CACHE_HPP_
#define STAN_MATH_GPU_RUNTIME_PROGRAM_PROGRAM_CACHE_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <atomic>
#include <cstddef>
#include <mutex>
#include <string>
#include <unordered_map>
#include <utility>

#include "stan/math/gpu/runtime/program/compiler.hpp"
#include "stan/math/gpu/runtime/program/kernel_spec.hpp"

namespace stan::math::gpu::detail {

/** A compiled built-in kernel. */
struct kernel {
  const char* name = nullptr;
  cl::Kernel handle;
  int group = 0;
  std::mutex arguments;  ///< held from setting the arguments to the launch
  std::atomic<bool> has_launched{false};
};

inline cl::Kernel create_kernel(const cl::Program& program, const char* name) {
  cl_int code = CL_SUCCESS;
  cl::Kernel created(clCreateKernel(program(), name, &code));
  if (code != CL_SUCCESS)
    fail_opencl(code, "clCreateKernel failed for the kernel ", name,
                ". If its source defines it, ", damaged_cache_advice);
  return created;
}

/**
 * Compiles each program on first use, once. A build holds up only the threads
 * that need that same program, and a failed one is not remembered.
 */
class program_cache {
 public:
  program_cache(cl_context context, const device_info& info)
      : info_(info), compiler_(context, info) {}

  /** The kernel, in the largest group up to the spec's that it can run in. */
  kernel& find(const kernel_spec& spec) {
    return build_once(kernels_, spec.key(),
                      [&](kernel& made) { compile(spec, made); });
  }

  /** The program for source that a user registered. */
  const cl::Program& user_program(const std::string& source,
                                  const std::string& name) {
    return build_once(user_programs_, source, [&](cl::Program& made) {
      made = compiler_.build(source, name.c_str(), "");
    });
  }

 private:
  template <typename Value>
  struct entry {
    std::mutex building;
    bool is_built = false;
    Value value;
  };

  template <typename Value>
  using table = std::unordered_map<std::string, entry<Value>>;

  template <typename Value, typename Build>
  Value& build_once(table<Value>& entries, const std::string& key,
                    Build build) {
    std::unique_lock<std::mutex> lookup(mutex_);
    entry<Value>& found = entries[key];
    lookup.unlock();
    const std::lock_guard<std::mutex> lock(found.building);
    if (!found.is_built) build(found.value);
    found.is_built = true;
    return found.value;
  }

  void compile(const kernel_spec& spec, kernel& made) {
    std::string options = " -w";  // or some drivers print their warnings
    if ((info_.float_features & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0)
      options += " -cl-fp32-correctly-rounded-divide-sqrt";
    std::size_t limit = info_.largest_group;
    const auto must_shrink = [&] {
      return spec.may_shrink() && limit > 0 &&
             static_cast<std::size_t>(made.group) > limit;
    };
    cl::Kernel handle;
    made.group = spec.group();
    do {
      while (must_shrink()) made.group /= 2;
      cl::Program program =
          compiler_.build(spec.source(made.group), spec.name(), options);
      if (spec.editor() != nullptr)
        program = compiler_.load(spec.editor()(binary_of(program)), options);
      handle = create_kernel(program, spec.name());
      check(clGetKernelWorkGroupInfo(handle(), info_.handle,
                                     CL_KERNEL_WORK_GROUP_SIZE, sizeof(limit),
                                     &limit, nullptr),
            "clGetKernelWorkGroupInfo");
    } while (must_shrink());
    made.handle = std::move(handle);
    made.name = spec.name();
  }

  const device_info& info_;
  compiler compiler_;
  std::mutex mutex_;
  table<kernel> kernels_;             ///< by their specs' keys
  table<cl::Program> user_programs_;  ///< by source
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_PROGRAM_PROGRAM_CACHE_HPP_
