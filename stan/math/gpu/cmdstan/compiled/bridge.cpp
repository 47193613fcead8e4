// Between Stan's numbers and containers and the library's autodiff.
#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <cmath>
#include <memory>
#include <stdexcept>
#include <string_view>
#include <utility>
#include <vector>

#include "stan/math/gpu/cmdstan/compiled/bridge.hpp"
#include "stan/math/gpu/cmdstan/operation_names.hpp"

namespace stan::math::gpu::detail::resident {

namespace {

using adjoint = ad::adjoint<double>;

/** A number on Stan's stack, whose adjoint goes to the variables in f. */
scalar to_stan(const expression& f) {
  const double value = ad::number_value<double>(f.root());
  if (!f.is_var()) return value;
  const var result(value);
  ad::tape::current()->record([root = f.root(), node = result.vi_] {
    if (node->adj_ != 0)
      ad::pass_back<double>(
          root, node->adj_ == 1 ? graph::node(1) : graph::number(node->adj_));
  });
  return result;
}

/** A's entries, which may then be written over unless something else holds
 * them. */
variable release(term& A) { return std::exchange(A, term(0.0)).evaluate(); }

}  // namespace

STAN_MATH_GPU_SHARED expression from_stan(const scalar& x) {
  use_device();
  if (x.node == nullptr || std::isnan(x.value))
    return ad::constant<double>(x.value);
  const auto adj = std::make_shared<adjoint>(1, 1);
  ad::tape::current()->record([adj, node = x.node] {
    if (!adj->is_zero())
      node->adj_ += ad::number_value<double>(adj->take_formula());
  });
  return expression(graph::number(x.value, adj));
}

STAN_MATH_GPU_SHARED expression number_or_column(const argument& x) {
  return x.kind == form::number ? from_stan(x.number)
                                : ad::as_column(x.on_device());
}

STAN_MATH_GPU_SHARED term::term(const expression& f) {
  if (f.is_number()) {
    number_ = to_stan(f);
  } else {
    on_device_ = std::make_shared<const expression>(f);
    rows_ = f.rows();
    cols_ = f.cols();
  }
}

STAN_MATH_GPU_SHARED term::term(const variable& A) : term(expression(A)) {}

STAN_MATH_GPU_SHARED term::term(std::string_view name,
                                std::vector<term> operands) {
  // At a tie Stan gives the slope to the second operand, unless that is data.
  if ((name == "fmin" || name == "fmax") && !operands[1].is_var())
    std::swap(operands[0], operands[1]);
  std::vector<expression> formulas;
  formulas.reserve(operands.size());
  for (const term& x : operands) formulas.push_back(x.formula());
  const expression f(*operation_for_stan(name), formulas);
  if (f.root()->op->domain != nullptr)
    require(gpu::sum(array_gpu<double>(is_in_domain(f.root()) == 0)) == 0);
  *this = f;
}

STAN_MATH_GPU_SHARED bool term::is_var() const {
  return is_uniform() ? number_.node != nullptr && !std::isnan(number_.value)
                      : on_device_->is_var();
}

STAN_MATH_GPU_SHARED expression term::formula() const {
  if (!is_uniform()) return *on_device_;
  const expression x = from_stan(number_);
  return rows_ == 0 ? x : expression(graph::filled(x.root(), rows_, cols_));
}

STAN_MATH_GPU_SHARED variable term::evaluate() const {
  return formula().evaluate();
}

STAN_MATH_GPU_SHARED term term::stored() const {
  return !is_uniform() && on_device_->is_evaluated() ? *this : evaluate();
}

STAN_MATH_GPU_SHARED expression argument::lazy() const {
  return formula().formula();
}

STAN_MATH_GPU_SHARED variable argument::on_device() const {
  return stored().evaluate();
}

STAN_MATH_GPU_SHARED term transpose(const term& A) {
  return ad::transpose(A.evaluate());
}

STAN_MATH_GPU_SHARED term block(const term& A, range rows, range cols) {
  return ad::block(A.evaluate(), {rows.first, rows.count},
                   {cols.first, cols.count});
}

STAN_MATH_GPU_SHARED term diagonal(const term& A) {
  return ad::diagonal(A.evaluate());
}

STAN_MATH_GPU_SHARED term pick_rows(const term& A,
                                    const std::vector<int>& rows) {
  return ad::gather(A.evaluate(), index_gpu(rows)).evaluate();
}

STAN_MATH_GPU_SHARED term repeat(const term& v, index rows, index cols) {
  return ad::repeat(v.evaluate(), rows, cols);
}

STAN_MATH_GPU_SHARED term with_block(term A, range rows, range cols,
                                     const term& B) {
  variable target = release(A);
  return ad::with_block(std::move(target), {rows.first, rows.count},
                        {cols.first, cols.count}, B.evaluate());
}

STAN_MATH_GPU_SHARED term with_diagonal(term A, const term& column) {
  variable target = release(A);
  return ad::with_diagonal(std::move(target), column.evaluate());
}

STAN_MATH_GPU_SHARED term plus_diagonal(term A, const term& x) {
  variable target = release(A);
  return ad::plus_diagonal(std::move(target), x.formula());
}

STAN_MATH_GPU_SHARED term to_device(const host_entries& A) {
  const bool is_var = A.nodes != nullptr;
  charge_step(time_to_move(A.values.size(), is_var));
  variable result = ad::matrix_result<double>(
      matrix_gpu(A.values), is_var, [nodes = A.nodes](adjoint& adj) {
        const column_major<double> G = from_matrix_gpu(adj.take());
        for (index k = 0; k < G.size(); ++k) nodes[k]->adj_ += G(k);
      });
  result.is_known_finite = A.values.allFinite();
  return result;
}

STAN_MATH_GPU_SHARED term data_to_device(const column_major<double>& A) {
  return variable{matrix_gpu(A),
                  nullptr,
                  A.rows() == A.cols() && A == A.transpose(),
                  {},
                  A.allFinite()};
}

template <typename T>
host_matrix<T> to_host(const term& f) {
  constexpr bool is_var = stan::is_var<T>::value;
  const variable A = f.evaluate();
  charge_step(time_to_move(A.value.size(), is_var));
  if constexpr (is_var) {
    if (!A.is_var()) return from_matrix_gpu(A.value);
    const stan::arena_t<host_matrix<var>> result = from_matrix_gpu(A.value);
    ad::tape::current()->record([result, adj = A.adj] {
      const column_major<double> G = result.adj();
      if ((G.array() != 0).any()) adj->add(matrix_gpu(G));
    });
    return result;
  } else {
    return from_matrix_gpu(A.value);
  }
}

template host_matrix<double> to_host<double>(const term& f);
template host_matrix<var> to_host<var>(const term& f);

STAN_MATH_GPU_SHARED outcome entrywise::operator()(const arguments& a) const {
  index rows = 0, cols = 0;
  for (const argument& x : a) {
    if (x.kind == form::number) continue;
    if (x.kind != form::matrix) return {};
    rows = x.rows;
    cols = x.cols;
  }
  if (!a.suit_device(rows, cols, 3.0 * rows * cols, 0)) return {};
  std::vector<term> operands;
  for (const argument& x : a) operands.push_back(x.formula());
  return term(name, std::move(operands));
}

}  // namespace stan::math::gpu::detail::resident

#endif  // STAN_MATH_GPU_IN_STAN
