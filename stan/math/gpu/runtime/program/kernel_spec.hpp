#ifndef STAN_MATH_GPU_RUNTIME_PROGRAM_KERNEL_SPEC_HPP_
#define STAN_MATH_GPU_RUNTIME_PROGRAM_KERNEL_SPEC_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "stan/math/gpu/support/text.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* prelude_source =
#include "stan/math/gpu/runtime/program/prelude.cl"
    ;  // NOLINT(whitespace/semicolon)

using binary_editor = std::string (*)(std::string);

/** One variant of a built-in kernel: its source files and its constants. */
class kernel_spec {
 public:
  /** The kernel `name`, with `real` as T, for groups of `group` work-items. */
  template <typename T>
  static kernel_spec of(const char* name, std::vector<const char*> sources,
                        int group) {
    static_assert(std::is_same_v<T, double> || std::is_same_v<T, float>);
    return kernel_spec(name, std::move(sources), group, sizeof(T));
  }

  /** A kernel must be given the same names, in the same order, in all its
   * variants. */
  kernel_spec& define(const char* name, std::string_view value) {
    names_.push_back(name);
    key_.append(value).push_back('\n');
    return *this;
  }

  kernel_spec& define(const char* name, int value) {
    return define(name, std::to_string(value));
  }

  /** For a kernel that is right only in a group of exactly the given size. */
  kernel_spec& fix_group() {
    may_shrink_ = false;
    return *this;
  }

  /** For instructions that the driver takes only in a program's binary. The
   * constants must tell such a variant from the others. */
  kernel_spec& edit_binary(binary_editor edit) {
    editor_ = edit;
    return *this;
  }

  binary_editor editor() const { return editor_; }
  const char* name() const { return name_; }
  int group() const { return group_; }
  bool may_shrink() const { return may_shrink_; }

  /** What tells this variant from all others: the values, a line each. */
  const std::string& key() const { return key_; }

  /** A float program holds no double code, so it builds without fp64. */
  std::string source(int group) const {
    std::string all = text(
        is_double_ ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "",
        "#define real ", is_double_ ? "double" : "float", "\n#define GROUP ",
        group, "\n");
    std::size_t start = 0;
    for (const char* name : names_) {
      const std::size_t end = key_.find('\n', start) + 1;
      all += text("#define ", name, " ", key_.substr(start, end - start));
      start = end;
    }
    all += prelude_source;
    for (const char* part : sources_) all += part;
    return all;
  }

 private:
  kernel_spec(const char* name, std::vector<const char*> sources, int group,
              int real_bytes)
      : name_(name),
        sources_(std::move(sources)),
        group_(group),
        is_double_(real_bytes == 8) {
    names_.reserve(16);
    key_.reserve(128);
    define("NAME", name)
        .define("WANTED_GROUP", group)
        .define("REAL_BYTES", real_bytes);
  }

  const char* name_;
  std::vector<const char*> sources_;
  int group_;
  bool is_double_;
  bool may_shrink_ = true;
  binary_editor editor_ = nullptr;
  std::vector<const char*> names_;
  std::string key_;
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_PROGRAM_KERNEL_SPEC_HPP_
