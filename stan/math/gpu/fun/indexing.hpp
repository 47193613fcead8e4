// Rows picked by an index_gpu, and summed by it.
#ifndef STAN_MATH_GPU_FUN_INDEXING_HPP_
#define STAN_MATH_GPU_FUN_INDEXING_HPP_

#include "stan/math/gpu/expr/gather.hpp"
#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <type_traits>

#include "stan/math/gpu/fun/formulas/operands.hpp"
#include "stan/math/gpu/matrix/index_gpu.hpp"

namespace stan::math::gpu {

namespace detail {

/** Enables a function for an index, which a list in braces then cannot be. */
template <typename I>
using if_index = std::enable_if_t<std::is_same_v<I, index_gpu>, int>;

template <typename T>
graph::node gathered(const view<T>& A, const index_gpu& group,
                     const std::shared_ptr<graph::parameter>& owner = {}) {
  const device_operation op("gather_rows", A);
  const auto& rows = grouping_for(op, group, A.rows);
  return rows ? graph::gather(A, rows, owner) : graph::filled(0, 0, A.cols);
}

/** A column whose entry k is A(i[k], j[k]), for indices of one size. */
template <typename T>
basic_matrix_gpu<T> gathered_entries(const view_gpu<T>& A, const index_gpu& i,
                                     const index_gpu& j) {
  const device_operation op("indexing", A);
  const auto &rows = grouping_for(op, i, A.rows()),
             &columns = grouping_for(op, j, A.cols());
  const view<T> c = allocate<T>(op.on(), i.size(), 1);
  if (rows && columns)
    gather_entries(op.on(), c, view_of(A), rows->indices(), columns->indices());
  return adopt(c);
}

/** gathered, for a formula of an unknown. `gather(x)` picks the rows of its
 * known parts. */
template <typename Gather>
graph::node gathered_unknown(graph::arg f, const index_gpu& group,
                             Gather gather) {
  const device_operation op("gather_rows");
  const auto& rows = grouping_for(op, group, f->rows);
  if (!rows) return graph::filled(0, 0, 1);
  const auto pick = [&](graph::arg x) {
    if (x->source->rows) graph::fail_mixed_unknowns();
    return graph::unknown_column(group.size(), rows);
  };
  return with_leaves(f, pick, gather);
}

template <typename T>
graph::node gathered(const array_gpu<T>& f, const index_gpu& group) {
  const auto gather = [&](graph::arg x) {
    return gathered(evaluate("gather_rows", array_gpu<T>(x)), group);
  };
  return root_of(f)->has_unknown ? gathered_unknown(root_of(f), group, gather)
                                 : gather(root_of(f));
}

}  // namespace detail

/**
 * Row i of the result is row group[i] of A. It is a formula, so it is never
 * stored unless it is assigned.
 * @throw std::invalid_argument if A has no such row
 */
template <typename T, typename I, detail::if_index<I> = 0>
gathered_gpu<T> gather_rows(const view_gpu<T>& A, const I& group) {
  return gathered_gpu<T>(gathered(detail::view_of(A), group));
}

/** The same for a formula, which is worked out first. */
template <typename T>
array_gpu<T> gather_rows(const array_gpu<T>& A, const index_gpu& group) {
  return array_gpu<T>(detail::gathered(A, group));
}

/** The same for rows that have been gathered once already. */
template <typename T>
gathered_gpu<T> gather_rows(const gathered_gpu<T>& A, const index_gpu& group) {
  return gathered_gpu<T>(detail::gathered<T>(A, group));
}

/**
 * The adjoint of gather_rows: row g of the result is the sum of V's rows in
 * group g. The same input gives the same bits.
 * @throw std::invalid_argument unless V has a row for each index, and each
 * index is below `rows`
 */
template <typename T>
basic_matrix_gpu<T> scatter_add_rows(const view_gpu<T>& V,
                                     const index_gpu& group,
                                     std::int64_t rows) {
  const detail::device_operation op("scatter_add_rows", V);
  if (V.rows() != group.size())
    detail::fail<std::invalid_argument>("V is ", detail::shape(V),
                                        ", but group has ", group.size(),
                                        " entries");
  detail::require_size(rows, V.cols());
  const auto& lists = grouping_for(op, group, rows);
  if (V.size() == 0) return {rows, V.cols()};
  const detail::view<T> C = detail::allocate<T>(op.on(), rows, V.cols());
  lists->scatter_add(op.on(), C, detail::view_of(V));
  return adopt(C);
}

/** The same for a formula. */
template <typename T>
basic_matrix_gpu<T> scatter_add_rows(const array_gpu<T>& V,
                                     const index_gpu& group,
                                     std::int64_t rows) {
  const detail::operation op("scatter_add_rows");
  return scatter_add_rows(V.matrix(), group, rows);
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::gather_rows;
using gpu::scatter_add_rows;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_FUN_INDEXING_HPP_
