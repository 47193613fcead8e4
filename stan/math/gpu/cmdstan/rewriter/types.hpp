// Stan's types, as far as they can be read from the C++. A wrong guess at an
// expression's type can cost speed or a line of the report, but nothing more.
#ifndef STAN_MATH_GPU_CMDSTAN_REWRITER_TYPES_HPP_
#define STAN_MATH_GPU_CMDSTAN_REWRITER_TYPES_HPP_

#include <string>
#include <string_view>
#include <vector>

#include "stan/math/gpu/cmdstan/rewriter/syntax.hpp"

namespace stan::math::gpu::detail::rewriter {

enum class shape { scalar, column, row, matrix, unknown };

struct stan_type {
  shape element = shape::unknown;
  int dimensions = 0;  ///< of the array

  bool is(shape s) const { return element == s && dimensions == 0; }
  bool has_matrices() const { return element == shape::matrix; }
};

inline stan_type type_of(std::string_view code) {
  const auto strip = [&](std::string_view start) {
    const bool found = starts_with(code, start);
    if (found) code.remove_prefix(start.size());
    return found;
  };
  stan_type type;
  strip("const ");
  while (strip("std::vector<")) ++type.dimensions;
  strip("Eigen::Map<");
  if (strip("Eigen::Matrix<")) {
    if (starts_with(code, "std::complex")) return {};
    const auto has = [&](const char* sizes) {
      return code.find(sizes) != std::string_view::npos;
    };
    type.element = has(",-1,-1>")  ? shape::matrix
                   : has(",-1,1>") ? shape::column
                                   : shape::row;
  } else if (strip("int") || strip("double") || strip("local_scalar_t__") ||
             strip("stan::return_type_t")) {
    type.element = shape::scalar;
  }
  return type;
}

inline bool holds_integers(const std::string& code) {
  return replace_all(replace_all(code, "std::vector<", ""), ">", "") == "int";
}

/** The same type, or its constructor, with resident matrices for Eigen's. */
inline std::string resident_type(const std::string& code) {
  return replace_all(replace_all(code, "Eigen::Matrix<", "gpu__::matrix<"),
                     ",-1,-1>", ">");
}

/** The same for the matrices in a tuple, whose vectors stay Eigen's. */
inline std::string resident_tuple(const std::string& code) {
  return replace_all(replace_all(code, "Eigen::Matrix<local_scalar_t__,-1,-1>",
                                 "gpu__::matrix<local_scalar_t__>"),
                     "Eigen::Matrix<double,-1,-1>", "gpu__::matrix<double>");
}

inline stan_type product_type(stan_type a, stan_type b) {
  if (a.is(shape::scalar)) return b;
  if (b.is(shape::scalar)) return a;
  if (a.is(shape::unknown) || b.is(shape::unknown)) return {};
  if (a.is(shape::row))
    return {b.is(shape::column) ? shape::scalar : shape::row};
  return {b.is(shape::column) ? shape::column : shape::matrix};
}

/** The type that is left after the indices from `first` on. */
inline stan_type indexed(stan_type type, const std::vector<expression>& indices,
                         std::size_t first) {
  int kept = 0;
  for (; first < indices.size() && type.dimensions > 0;
       ++first, --type.dimensions)
    kept += is_single_index(indices[first]) ? 0 : 1;
  const auto is_single = [&](std::size_t k) {
    return k < indices.size() && is_single_index(indices[k]);
  };
  type.dimensions += kept;
  if (type.element == shape::matrix) {
    type.element = is_single(first)
                       ? (is_single(first + 1) ? shape::scalar : shape::row)
                       : (is_single(first + 1) ? shape::column : shape::matrix);
  } else if (type.element != shape::unknown && is_single(first)) {
    type.element = shape::scalar;
  }
  return type;
}

}  // namespace stan::math::gpu::detail::rewriter
#endif  // STAN_MATH_GPU_CMDSTAN_REWRITER_TYPES_HPP_
