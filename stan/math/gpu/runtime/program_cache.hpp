// Compiles kernels on first use, once.
#ifndef STAN_MATH_GPU_RUNTIME_PROGRAM_CACHE_HPP_
#define STAN_MATH_GPU_RUNTIME_PROGRAM_CACHE_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include <vector>

#include "stan/math/gpu/runtime/device_info.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* common_source =
#include "stan/math/gpu/kernels/common.cl"
    ;  // NOLINT(whitespace/semicolon)

/** One variant of a built-in kernel: its source files and its constants. */
class recipe {
 public:
  template <typename T>
  static recipe of(const char* name, std::initializer_list<const char*> sources,
                   int group) {
    return recipe(name, sources, group, sizeof(T));
  }

  STAN_MATH_GPU_SHARED recipe& define(std::string_view name,
                                      std::string_view value) {
    definitions_.append("#define ")
        .append(name)
        .append(" ")
        .append(value)
        .append("\n");
    return *this;
  }
  STAN_MATH_GPU_SHARED recipe& define(std::string_view name, int value) {
    return define(name, std::to_string(value));
  }

  /** Adds generated code, which comes before the last source file. */
  recipe& insert(std::string_view code) {
    generated_ = code;
    return *this;
  }

  const char* name() const { return name_; }
  int group() const { return group_; }

  std::string key() const {
    return name_ + std::to_string(group_ * 16 + real_bytes_) + definitions_ +
           generated_;
  }

  /** A float program holds no double code, so it builds without fp64. */
  std::string source(int group) const {
    const char* type = real_bytes_ == 8 ? "double" : "float";
    std::string all = text(
        real_bytes_ == 8 ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
                         : "",
        "#define real ", type, "\n#define REAL_BYTES ", real_bytes_,
        "\n#define GROUP ", group, "\n", definitions_, common_source);
    for (const char* const& part : sources_) {
      if (&part == &sources_.back()) all += generated_;
      all += part;
    }
    return all;
  }

 private:
  STAN_MATH_GPU_SHARED recipe(const char* name,
                              std::initializer_list<const char*> sources,
                              int group, int real_bytes)
      : name_(name),
        sources_(sources),
        group_(group),
        real_bytes_(real_bytes) {}

  const char* name_;
  std::vector<const char*> sources_;
  int group_;
  int real_bytes_;
  std::string definitions_;
  std::string generated_;
};

/** A compiled built-in kernel. */
struct kernel {
  std::string name;
  cl::Kernel handle;
  int group = 0;
  std::mutex arguments;  ///< held from setting the arguments to the launch
};

inline cl::Kernel create_kernel(const cl::Program& program,
                                const std::string& name) {
  cl_int code = CL_SUCCESS;
  cl::Kernel created(clCreateKernel(program(), name.c_str(), &code));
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
    const auto found = user_programs_.find(source);
    if (found != user_programs_.end()) return found->second;
    return user_programs_.emplace(source, build(source, name, "-cl-std=CL1.2"))
        .first->second;
  }

 private:
  kernel& find(const recipe& wanted, bool may_shrink) {
    const std::string key = wanted.key();
    const std::lock_guard<std::mutex> lock(mutex_);
    std::unique_ptr<kernel>& slot = kernels_[key];
    if (!slot) slot = compile(wanted, may_shrink);
    return *slot;
  }

  STAN_MATH_GPU_RARE std::unique_ptr<kernel> compile(const recipe& wanted,
                                                     bool may_shrink) const {
    auto made = std::make_unique<kernel>();
    made->name = wanted.name();
    made->group = wanted.group();
    std::size_t limit = (std::max)(info_.largest_group, std::size_t{1});
    do {
      while (static_cast<std::size_t>(made->group) > limit && may_shrink)
        made->group /= 2;
      // Without -w, some drivers print their warnings.
      made->handle = create_kernel(
          build(wanted.source(made->group), made->name, "-cl-std=CL1.2 -w"),
          made->name);
      check(clGetKernelWorkGroupInfo(made->handle(), info_.handle,
                                     CL_KERNEL_WORK_GROUP_SIZE, sizeof(limit),
                                     &limit, nullptr),
            "clGetKernelWorkGroupInfo");
    } while (may_shrink && limit > 0 &&
             static_cast<std::size_t>(made->group) > limit);
    return made;
  }

  cl::Program build(const std::string& source, const std::string& name,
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
  std::map<std::string, std::unique_ptr<kernel>> kernels_;
  std::map<std::string, cl::Program> user_programs_;
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_PROGRAM_CACHE_HPP_
