#ifndef STAN_MATH_GPU_EXPR_FORMULA_HPP_
#define STAN_MATH_GPU_EXPR_FORMULA_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "stan/math/gpu/core/view_argument.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* formula_source =
#include "stan/math/gpu/expr/formula.cl"
    ;  // NOLINT(whitespace/semicolon)

/** T's name in OpenCL C. */
template <typename T>
constexpr const char* type_name() {
  return std::is_same_v<T, double>  ? "double"
         : std::is_same_v<T, float> ? "float"
                                    : "int";
}

/** The precision of a formula whose results are T. */
template <typename T>
using real_type = std::conditional_t<std::is_same_v<T, double>, double, float>;

/**
 * An OpenCL C expression that is worked out for each (i, j), in the precision
 * T. In it x0, x1, ... are the entries of its views, which may hold any type,
 * and s0, s1, ... are its scalars; formula.cl has the rest. Only the text and
 * the views' types go into a kernel's source.
 */
template <typename T>
class formula {
 public:
  /** `operands` are views and numbers, each kind numbered in its own order. */
  template <typename... Operands>
  formula(std::string expression,  // NOLINT(runtime/explicit)
          const Operands&... operands)
      : expression_(std::move(expression)) {
    views_.reserve(sizeof...(Operands));
    (add(operands), ...);
  }

  /** Adds an operand, and gives its name. */
  template <typename U>
  std::string add(const view<U>& A) {
    const std::string k = std::to_string(views_.size());
    views_.push_back(A.template as<void>());
    view_list_.append("F(")
        .append(type_name<U>())
        .append(",x")
        .append(k)
        .append(",data")
        .append(k)
        .append(",X")
        .append(k)
        .append(")");
    return "x" + k;
  }

  std::string add(double scalar) {
    std::string name = "s" + std::to_string(scalars_.size());
    scalars_.push_back(static_cast<T>(scalar));
    scalar_list_.append("F(").append(name).append(")");
    return name;
  }

  /** Adds a matrix that the formula reads or writes where it likes, and gives
   * its name. */
  std::string add_table(const view<T>& A) {
    std::string name = "A" + std::to_string(tables_.size());
    tables_.push_back(A.template as<void>());
    table_list_.append("F(").append(name).append(")");
    return name;
  }

  /** Adds a step that later steps and the expression may use, and gives its
   * name. Unless it `varies`, it is the same for all entries. */
  std::string add_step(const std::string& expression, bool varies = true,
                       const char* type = "real") {
    std::string name = "t" + std::to_string(step_count_++);
    (varies ? steps_ : shared_steps_)
        .append("const ")
        .append(type)
        .append(" ")
        .append(name)
        .append(" = ")
        .append(expression)
        .append(";");
    return name;
  }

  const std::string& expression() const { return expression_; }
  const std::string& shared_steps() const { return shared_steps_; }

  void set_expression(std::string expression) {
    expression_ = std::move(expression);
  }

  /** Lets the formula call the functions in `source`. */
  formula& calling(const char* source) {
    functions_.push_back(source);
    return *this;
  }

  const std::vector<view<void>>& views() const { return views_; }
  const std::vector<view<void>>& tables() const { return tables_; }

  /** Exchanges the parts of i and j, for a formula that names neither. */
  formula transpose() const {
    formula flipped = *this;
    for (view<void>& A : flipped.views_) A = A.transpose();
    flipped.is_transposed_ = !is_transposed_;
    return flipped;
  }

  /** The kernel `name` in `source`, for this formula and `count` batch items.
   */
  kernel_spec spec(const char* name, const char* source, int group,
                   index count) const {
    std::vector<const char*> sources = {view_source, formula_source, source};
    sources.insert(sources.begin() + 1, functions_.begin(), functions_.end());
    kernel_spec made = kernel_spec::of<T>(name, std::move(sources), group);
    made.define("VIEWS(F)", view_list_)
        .define("TABLES(F)", table_list_)
        .define("SCALARS(F)", scalar_list_)
        .define("TRANSPOSED", is_transposed_ && !tables_.empty())
        .define("SHARED_STEPS", shared_steps_)
        .define("STEPS", steps_)
        .define("FORMULA", expression_)
        .define("BATCHED", count > 1);
    return made;
  }

  friend void add_argument(argument_list& list, const formula& f) {
    for (const view<void>& A : f.views_) add_argument(list, A);
    for (const view<void>& A : f.tables_) add_argument(list, A);
    for (const T scalar : f.scalars_) list.add(scalar);
  }

 private:
  std::string expression_;
  std::string steps_;
  std::string shared_steps_;
  int step_count_ = 0;
  bool is_transposed_ = false;
  std::vector<const char*> functions_;
  std::vector<view<void>> views_;
  std::vector<view<void>> tables_;
  std::vector<T> scalars_;
  std::string view_list_;
  std::string table_list_;
  std::string scalar_list_;
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_EXPR_FORMULA_HPP_
