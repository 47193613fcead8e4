// Entry-by-entry formulas of variables and numbers, and their derivatives. A
// formula is one kernel, and so is its derivative by each operand.
#ifndef STAN_MATH_GPU_CMDSTAN_RESIDENT_TERM_HPP_
#define STAN_MATH_GPU_CMDSTAN_RESIDENT_TERM_HPP_

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <stdexcept>
#include <string_view>
#include <utility>
#include <vector>

#include "stan/math/gpu/cmdstan/entrywise_rules.hpp"
#include "stan/math/gpu/cmdstan/resident/rearrange.hpp"

namespace stan::math::gpu::detail::resident {

/** A number, a variable, or a rule applied to other terms. */
class term {
 public:
  /** A number; with a shape, a matrix full of it. Stan's mark for unset, NaN,
   * takes no adjoint. */
  explicit term(const scalar& x, index rows = 0, index cols = 0)
      : term(leaf(rows > 0 ? lazy_node("$0", {number_node(x.value)}, rows, cols)
                           : number_node(x.value),
                  x.node != nullptr && !std::isnan(x.value), true)) {
    self_->number = x;
  }

  term(const variable& A)  // NOLINT(runtime/explicit)
      : term(leaf(view_node(view_of(A.value)), A.is_var(), A.is_symmetric)) {
    self_->matrix = A;
  }

  /** @throw std::invalid_argument if the shapes of the operands differ */
  term(std::string_view rule, std::vector<term> operands)
      : term(leaf(nullptr, false, true)) {
    index rows = 0, cols = 0;
    std::vector<lazy> values;
    for (const term& x : operands) {
      if (x.rows() > 0) {
        if (rows > 0 && (rows != x.rows() || cols != x.cols()))
          throw std::invalid_argument("the operands' sizes differ");
        rows = x.rows();
        cols = x.cols();
      }
      values.push_back(x.self_->value);
      self_->is_var |= x.is_var();
      self_->is_symmetric &= x.self_->is_symmetric;
    }
    self_->rule = find_rule(rule);
    self_->value = lazy_node(self_->rule->value, values, rows, cols);
    self_->operands = std::move(operands);
    if (self_->rule->offence != nullptr &&
        gpu::sum(array_gpu<double>(
            lazy_node(self_->rule->offence, values, rows, cols))) != 0)
      throw std::domain_error("an entry is outside the function's domain");
  }

  index rows() const { return self_->value->rows; }
  index cols() const { return self_->value->cols; }
  bool is_var() const { return self_->is_var; }

  /** Whether all entries are number(). */
  bool is_uniform() const { return !self_->rule && !is_evaluated(); }
  const scalar& number() const { return self_->number; }

  bool is_evaluated() const { return self_->matrix.value.size() > 0; }

  variable evaluate() const {
    if (is_evaluated()) return self_->matrix;
    use_device();
    variable result =
        matrix_result(array_gpu<double>(self_->value), is_var(),
                      [f = *this](adjoint& adj) { f.pass_back(adj.take()); });
    result.is_symmetric = self_->is_symmetric && rows() == cols();
    return result;
  }

 private:
  using lazy = node<double>::pointer;

  struct parts {
    lazy value;
    bool is_var;
    bool is_symmetric;
    scalar number = {};
    variable matrix = {};
    const entrywise_rule* rule = nullptr;
    std::vector<term> operands = {};
  };

  explicit term(std::shared_ptr<parts> self) : self_(std::move(self)) {}

  static std::shared_ptr<parts> leaf(lazy value, bool is_var,
                                     bool is_symmetric) {
    return std::make_shared<parts>(
        parts{std::move(value), is_var, is_symmetric});
  }

  static lazy lazy_node(const char* pattern, std::vector<lazy> arguments,
                        index rows, index cols) {
    auto made = std::make_shared<node<double>>();
    made->pattern = pattern;
    made->arguments = std::move(arguments);
    made->rows = rows;
    made->cols = cols;
    return made;
  }

  /** Lists the terms that have adjoints, each once and after its operands. */
  void list(std::vector<const parts*>& found) const {
    if (!is_var() || std::count(found.begin(), found.end(), self_.get()) > 0)
      return;
    for (const term& x : self_->operands) x.list(found);
    found.push_back(self_.get());
  }

  /** The chain rule. Where an adjoint is zero, the slope may be anything. */
  void pass_back(const entries& G) const {
    const auto apply = [&](const char* pattern, std::vector<lazy> arguments) {
      return lazy_node(pattern, std::move(arguments), G.rows(), G.cols());
    };
    std::vector<const parts*> order;
    list(order);
    const lazy given = view_node(view_of(G));
    std::map<const parts*, lazy> adjoints = {{self_.get(), given}};
    for (auto next = order.rbegin(); next != order.rend(); ++next) {
      const parts& t = **next;
      const lazy adj = adjoints[&t];
      if (!adj) continue;
      if (t.number.node != nullptr)
        t.number.node->adj_ += gpu::sum(array_gpu<double>(adj));
      if (t.matrix.is_var())
        t.matrix.adj->add(adj == given ? G : entries(array_gpu<double>(adj)));
      std::vector<lazy> values(4, t.value);
      for (std::size_t k = 0; k < t.operands.size(); ++k)
        values[k] = t.operands[k].self_->value;
      for (std::size_t k = 0; k < t.operands.size(); ++k) {
        const char* slope = t.rule->slopes[k];
        if (slope == nullptr || !t.operands[k].is_var()) continue;
        const lazy part =
            std::string_view(slope) == "1"
                ? adj
                : apply("$0 == 0 ? 0 : $0 * $1", {adj, apply(slope, values)});
        lazy& sum = adjoints[t.operands[k].self_.get()];
        sum = sum ? apply("$0 + $1", {sum, part}) : part;
      }
    }
  }

  std::shared_ptr<parts> self_;
};

inline term operator+(const term& a, const term& b) { return {"add", {a, b}}; }
inline term operator-(const term& a, const term& b) {
  return {"subtract", {a, b}};
}
inline term operator*(const term& a, const term& b) {
  return {"elt_multiply", {a, b}};
}

}  // namespace stan::math::gpu::detail::resident

#endif  // STAN_MATH_GPU_IN_STAN
#endif  // STAN_MATH_GPU_CMDSTAN_RESIDENT_TERM_HPP_
