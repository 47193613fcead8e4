// The leaves of a graph that read device memory.
#ifndef STAN_MATH_GPU_EXPR_GRAPH_LEAVES_HPP_
#define STAN_MATH_GPU_EXPR_GRAPH_LEAVES_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <memory>
#include <type_traits>
#include <utility>

#include "stan/math/gpu/expr/graph/node.hpp"
#include "stan/math/gpu/expr/scatter.hpp"

namespace stan::math::gpu::detail::graph {

struct operand {
  view<void> entries;
  view<void> weights = {};                    ///< the vector of a product
  std::shared_ptr<const grouping> rows = {};  ///< the indices of a gather
};

/** A leaf that reads `source`, with a value for each entry of a rows x cols
 * matrix. */
inline node_data reading(kind what, operand source,
                         const std::shared_ptr<parameter>& owner, index rows,
                         index cols) {
  node_data made;
  made.what = what;
  made.source = std::make_shared<const operand>(std::move(source));
  made.has_parameters = owner != nullptr;
  made.owner = owner;
  made.rows = rows;
  made.cols = cols;
  made.has_shape = made.varies = what != kind::scalar;
  return made;
}

/** A(i, j). */
template <typename T>
node entries_of(const view<T>& A,
                const std::shared_ptr<parameter>& owner = {}) {
  node_data made =
      reading(kind::entry, {A.template as<void>()}, owner, A.rows, A.cols);
  if (std::is_same_v<T, int>) made.holds = type::integer;
  return node(std::move(made));
}

/** The entry of a 1 x 1 matrix, as a number. */
template <typename T>
node scalar_of(const view<T>& A, const std::shared_ptr<parameter>& owner = {}) {
  return node(reading(kind::scalar, {A.template as<void>()}, owner, 1, 1));
}

/** A(rows(i), j), for rows that A has. */
template <typename T>
node gather(const view<T>& A, std::shared_ptr<const grouping> rows,
            const std::shared_ptr<parameter>& owner = {}) {
  const view<int> indices = rows->indices().repeat(A.cols);
  node_data made =
      reading(kind::gather, {A.template as<void>(), {}, std::move(rows)}, owner,
              indices.rows, A.cols);
  made.arguments[made.arity++] = entries_of(indices);
  return node(std::move(made));
}

/** The most columns of a matrix whose product with a vector joins a formula. */
inline constexpr index most_fused_columns = 16;

/** X b, for a full X with few columns. The parameter is b. */
template <typename T>
node product(const view<T>& X, const view<T>& b,
             const std::shared_ptr<parameter>& owner = {}) {
  return node(reading(kind::product,
                      {X.template as<void>(), b.template as<void>()}, owner,
                      X.rows, 1));
}

/** Column k of a product's matrix. */
inline node column_of(arg product, index k) {
  node_data made = *product.get();
  made.what = kind::column;
  made.value = static_cast<double>(k);
  made.owner.reset();
  made.has_parameters = false;
  return node(std::move(made));
}

}  // namespace stan::math::gpu::detail::graph

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_EXPR_GRAPH_LEAVES_HPP_
