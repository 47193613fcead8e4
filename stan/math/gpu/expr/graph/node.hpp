// The graph of an entry-by-entry formula. Nodes never change, so graphs share
// them freely. Building and differentiating one needs no device.
#ifndef STAN_MATH_GPU_EXPR_GRAPH_NODE_HPP_
#define STAN_MATH_GPU_EXPR_GRAPH_NODE_HPP_

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <stdexcept>
#include <unordered_set>
#include <utility>
#include <vector>

#include "stan/math/gpu/support/integers.hpp"
#include "stan/math/gpu/support/operation.hpp"

namespace stan::math::gpu::detail::graph {

class node;
struct node_data;
struct primitive;

/** The device memory that a leaf reads. */
struct operand;

/** Marks a leaf whose derivative is wanted. */
struct parameter {
  virtual ~parameter() = default;
};

inline constexpr std::size_t most_arguments = 4;

/** A handle on a node, or on none. */
class node {
 public:
  node() = default;
  node(double constant);  // NOLINT(runtime/explicit)
  explicit node(node_data data);

  explicit operator bool() const { return data_ != nullptr; }
  const node_data* operator->() const { return data_.get(); }
  const node_data* get() const { return data_.get(); }

 private:
  friend struct node_data;
  std::shared_ptr<node_data> data_;
};

using arg = const node&;
using nodes = std::array<node, most_arguments>;

enum class kind {
  constant,   ///< `value`, written into the kernel's source
  number,     ///< `value`, passed as an argument of the kernel
  scalar,     ///< a 1 x 1 matrix, which stands for a number
  entry,      ///< A(i, j)
  column,     ///< A(i, value)
  gather,     ///< A(k, j), where k is the node's argument
  product,    ///< row i of A times a vector
  operation,  ///< `op` of the arguments
};

enum class type { real, integer, boolean };

/** "function: argument is ..., but must be range". */
struct requirement {
  const char* function = nullptr;
  const char* argument = nullptr;
  const char* range = nullptr;
};

struct node_data {
  kind what = kind::constant;
  type holds = type::real;
  double value = 0;
  const primitive* op = nullptr;
  const char* text = nullptr;  ///< the operation's, or that of its domain
  nodes arguments = {};
  std::size_t arity = 0;
  std::shared_ptr<const operand> source = {};
  std::weak_ptr<parameter> owner = {};  ///< of a leaf that has a derivative
  requirement guards = {};              ///< what a guard stands for

  index rows = 1;
  index cols = 1;
  bool has_shape = false;       ///< or else it fits any, as a number does
  bool varies = false;          ///< from one entry to the next
  bool has_parameters = false;  ///< among the leaves below it
  bool has_guards = false;
  bool has_unknown = false;  ///< as unknown.hpp describes
  int weight =
      1;  ///< the nodes below it, counted along every path, up to a cap

  node_data() = default;
  node_data(const node_data&) = default;
  node_data(node_data&&) = default;

  /** A loop can make a graph of any depth, so a large one is freed without
   * recursion. */
  ~node_data() {
    if (weight < 256) return;
    std::vector<node> orphans;
    for (node& x : arguments) orphans.push_back(std::move(x));
    while (!orphans.empty()) {
      const node last = std::move(orphans.back());
      orphans.pop_back();
      if (last.data_.use_count() != 1) continue;
      for (node& x : last.data_->arguments) orphans.push_back(std::move(x));
      last.data_->weight = 1;
    }
  }
};

inline node::node(node_data data)
    : data_(std::make_shared<node_data>(std::move(data))) {}

inline node::node(double constant) : data_(std::make_shared<node_data>()) {
  data_->value = constant;
}

inline bool is_constant(arg x, double value) {
  return x->what == kind::constant && x->value == value;
}

/** A number that can change without a new kernel. */
inline node number(double value, const std::shared_ptr<parameter>& owner = {}) {
  node_data made;
  made.what = kind::number;
  made.value = value;
  made.has_parameters = owner != nullptr;
  made.owner = owner;
  return node(std::move(made));
}

/**
 * The derivatives of an operation by its arguments, from a function of those
 * and then of its value. None stands for zero.
 */
class rule {
 public:
  constexpr rule() = default;

  template <typename F>
  constexpr rule(F f) {  // NOLINT(runtime/explicit)
    take(f);
  }

  nodes operator()(arg y) const {
    const nodes& x = y->arguments;
    if (of_one_ != nullptr) return {of_one_(x[0], y)};
    if (of_two_ != nullptr) return of_two_(x[0], x[1], y);
    if (of_three_ != nullptr) return of_three_(x[0], x[1], x[2], y);
    if (of_four_ != nullptr) return of_four_(x[0], x[1], x[2], x[3], y);
    return {};
  }

 private:
  constexpr void take(node (*f)(arg, arg)) { of_one_ = f; }
  constexpr void take(nodes (*f)(arg, arg, arg)) { of_two_ = f; }
  constexpr void take(nodes (*f)(arg, arg, arg, arg)) { of_three_ = f; }
  constexpr void take(nodes (*f)(arg, arg, arg, arg, arg)) { of_four_ = f; }

  node (*of_one_)(arg, arg) = nullptr;
  nodes (*of_two_)(arg, arg, arg) = nullptr;
  nodes (*of_three_)(arg, arg, arg, arg) = nullptr;
  nodes (*of_four_)(arg, arg, arg, arg, arg) = nullptr;
};

/** What an operation's values are. */
enum class gives { reals, integers_of_integers, integers, truth };

/** A row of the table of operations. Calling it makes a node. */
struct primitive {
  /** Stan's, where Stan has the function. */
  const char* name;
  /** OpenCL C, in which $0 to $3 are the arguments. Rows of the form
   * `call(...).member` share one call. */
  const char* text;
  rule slopes = {};
  /** The same, for where Stan's function gives this one's value and throws
   * nothing. Null for everywhere. */
  const char* domain = nullptr;
  gives result = gives::reals;

  std::size_t arity() const {
    std::size_t count = 0;
    for (const char* c = text; *c != '\0'; ++c) {
      if (*c == '$') count = (std::max<std::size_t>)(count, c[1] - '0' + 1);
    }
    return count;
  }

  /** @throw std::invalid_argument if the arguments that have shapes differ in
   * them */
  node_data with(nodes arguments) const {
    node_data made;
    made.what = kind::operation;
    made.holds = result == gives::truth ? type::boolean : type::real;
    made.op = this;
    made.text = text;
    for (; made.arity < most_arguments && arguments[made.arity]; ++made.arity) {
      const node_data& x = *arguments[made.arity].get();
      made.varies |= x.varies;
      made.has_parameters |= x.has_parameters;
      made.has_guards |= x.has_guards;
      made.has_unknown |= x.has_unknown;
      made.weight = (std::min)(made.weight + x.weight, 1 << 20);
      if (!x.has_shape) continue;
      if (made.has_shape && (x.rows != made.rows || x.cols != made.cols)) {
        fail<std::invalid_argument>("one operand is ",
                                    shape(made.rows, made.cols),
                                    " and another is ", shape(x.rows, x.cols),
                                    ", but their sizes must match. rep_matrix "
                                    "repeats a row or a column");
      }
      made.has_shape = true;
      made.rows = x.rows;
      made.cols = x.cols;
    }
    made.arguments = std::move(arguments);
    return made;
  }

  node operator()(arg a, arg b = {}, arg c = {}, arg d = {}) const {
    return node(with({a, b, c, d}));
  }
};

/** Whether the arguments of an operation that has a domain are in it. */
inline node is_in_domain(arg y) {
  node_data test = y->op->with(y->arguments);
  test.text = y->op->domain;
  test.holds = type::boolean;
  return node(std::move(test));
}

/**
 * The nodes below some roots, each once and after its arguments. It leaves out
 * those for which `wanted` is false, and all that only they reach.
 */
template <typename Wanted>
std::vector<node> in_order(const std::vector<node>& roots, Wanted wanted) {
  std::vector<node> order;
  std::unordered_set<const node_data*> seen;
  std::vector<std::pair<const node*, std::size_t>> path;
  const auto visit = [&](arg x) {
    if (wanted(x) && seen.insert(x.get()).second) path.emplace_back(&x, 0);
  };
  for (const node& root : roots) {
    visit(root);
    while (!path.empty()) {
      const node& last = *path.back().first;
      if (const std::size_t next = path.back().second++; next < last->arity) {
        visit(last->arguments[next]);
      } else {
        order.push_back(last);
        path.pop_back();
      }
    }
  }
  return order;
}

}  // namespace stan::math::gpu::detail::graph
#endif  // STAN_MATH_GPU_EXPR_GRAPH_NODE_HPP_
