// Puts together the source of a built-in kernel.
#ifndef STAN_MATH_GPU_RUNTIME_RECIPE_HPP_
#define STAN_MATH_GPU_RUNTIME_RECIPE_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <array>
#include <charconv>
#include <cstddef>
#include <string>
#include <string_view>

#include "stan/math/gpu/runtime/text.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* common_source =
#include "stan/math/gpu/kernels/common.cl"
    ;  // NOLINT(whitespace/semicolon)

/** A kernel's source files, in order. */
using source_list = std::array<const char*, 7>;

/** One variant of a built-in kernel: its source files and its constants. */
class recipe {
 public:
  template <typename T>
  static recipe of(const char* name, const source_list& sources, int group) {
    return recipe(name, sources, group, sizeof(T));
  }

  STAN_MATH_GPU_SHARED recipe& define(const char* name,
                                      std::string_view value) {
    key_.append("#define ").append(name).append(" ").append(value).append("\n");
    return *this;
  }

  STAN_MATH_GPU_SHARED recipe& define(const char* name, int value) {
    std::array<char, 16> digits{};
    std::to_chars(digits.data(), &digits.back(), value);
    return define(name, digits.data());
  }

  const char* name() const { return name_; }
  int group() const { return group_; }

  /** The lines that tell this variant from all others. */
  const std::string& key() const { return key_; }

  /** A float program holds no double code, so it builds without fp64. */
  STAN_MATH_GPU_RARE std::string source(int group) const {
    std::string all = text(
        is_double_ ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "",
        "#define real ", is_double_ ? "double" : "float", "\n#define GROUP ",
        group, "\n", key_, common_source);
    for (const char* part : sources_) {
      if (part != nullptr) all += part;
    }
    return all;
  }

 private:
  STAN_MATH_GPU_SHARED recipe(const char* name, const source_list& sources,
                              int group, int real_bytes)
      : name_(name),
        sources_(sources),
        group_(group),
        is_double_(real_bytes == 8) {
    key_.reserve(usual_length);
    define("NAME", name)
        .define("WANTED_GROUP", group)
        .define("REAL_BYTES", real_bytes);
  }

  static constexpr std::size_t usual_length = 400;

  const char* name_;
  source_list sources_;
  int group_;
  bool is_double_;
  std::string key_;
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_RECIPE_HPP_
