// Formulas, variables and gradients. A term is a var_gpu, which outside a
// gradient is a constant.
#if __has_include(<nanobind/nanobind.h>)
#include <nanobind/stl/function.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/variant.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "bindings/python/functions.hpp"
#include "stan/math/gpu/expr/operations/by_name.hpp"

namespace binding {

namespace {

namespace ad = gpu::detail::ad;
namespace graph = gpu::detail::graph;
using std::int64_t;

template <typename T>
std::vector<ad::term<T>> formulas_of(const terms<T>& all) {
  std::vector<ad::term<T>> found;
  for (const term<T>& x : all) found.push_back(in_formula(x));
  return found;
}

template <typename T>
term<T> call(const std::string& name, const terms<T>& operands) {
  for (const functions<T>* table :
       {&of_matrices<T>(), &joint_densities<T>(), &pointwise_densities<T>()}) {
    if (const auto found = table->find(name); found != table->end())
      return found->second.call(operands);
  }
  const graph::primitive* f = graph::find_operation(name);
  if (f == nullptr || f->arity() != operands.size())
    throw std::invalid_argument("there is no such function as " + name);
  const gpu::detail::operation op(f->name);
  return term<T>(ad::term<T>(*f, formulas_of(operands)));
}

/** A number, an array on the host, or a matrix on the device. */
template <typename T>
using argument = std::variant<handle<T>, columns<T>, double>;

/** The derivative by a host array replaces its entries, and that array is left
 * out of the result. */
template <typename T>
auto differentiate(const std::function<term<T>(terms<T>)>& f,
                   const std::vector<argument<T>>& given) {
  open_device<T>();
  ad::gradient_call<T> gradient;
  const auto with = [&](std::size_t k, auto use) {
    if (const auto* a = std::get_if<columns<T>>(&given[k]))
      return use(as_eigen(*a));
    if (const auto* x = std::get_if<double>(&given[k])) return use(*x);
    return use(std::get<handle<T>>(given[k]));
  };
  std::vector<typename ad::gradient_call<T>::argument> added;
  for (std::size_t k = 0; k < given.size(); ++k)
    added.push_back(with(k, [&](const auto& x) { return gradient.add(x); }));
  gradient.send();
  terms<T> variables;
  for (std::size_t k = 0; k < given.size(); ++k)
    variables.push_back(with(
        k, [&](const auto& x) { return gradient.variable_for(x, added[k]); }));
  const double value = gradient.finish(f(std::move(variables)));

  std::vector<std::variant<handle<T>, double>> derivatives;
  for (std::size_t k = 0; k < given.size(); ++k) {
    if (const auto* a = std::get_if<columns<T>>(&given[k])) {
      as_eigen(*a) = gradient.derivative_by(as_eigen(*a), added[k]);
    } else if (const auto* x = std::get_if<double>(&given[k])) {
      derivatives.emplace_back(gradient.derivative_by(*x, added[k]));
    } else {
      derivatives.emplace_back(held(
          gradient.derivative_by(std::get<handle<T>>(given[k]), added[k])));
    }
  }
  return std::pair(value, derivatives);
}

template <typename T>
void bind_statistics(nb::class_<term<T>>& c) {
  using V = term<T>;
  using likelihood = std::function<V(V)>;
  const auto bound = [](const cov::function& k, const terms<T>& parameters) {
    return cov::var_function<T>(k, formulas_of(parameters));
  };
  c.def_static(
       "covariance",
       [=](const cov::function& k, const terms<T>& parameters, const V& X,
           const std::optional<V>& Y) {
         return Y ? gpu::covariance(bound(k, parameters), X, *Y)
                  : gpu::covariance(bound(k, parameters), X);
       },
       nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), unlocked())
      .def_static(
          "gp_log_marginal",
          [=](const cov::function& k, const terms<T>& parameters, const V& X,
              const V& y, const V& sigma) {
            return gpu::gp_log_marginal(bound(k, parameters), X, y, sigma);
          },
          unlocked())
      .def_static(
          "laplace_marginal",
          [](const likelihood& l, const V& K) {
            return gpu::laplace_marginal(l, K);
          },
          unlocked())
      .def_static("differentiate", differentiate<T>, unlocked());
  if constexpr (std::is_same_v<T, double>) {
    c.def_static(
         "gp_log_marginal",
         [=](const cov::function& k, const terms<T>& parameters,
             const gpu::vecchia_gpu<T>& X, const V& y, const V& sigma) {
           return gpu::gp_log_marginal(bound(k, parameters), X, y, sigma);
         },
         unlocked())
        .def_static(
            "laplace",
            [](const likelihood& l, const V& K) {
              return gpu::laplace_gpu<T>(l, K);
            },
            unlocked());
  }
}

template <typename T>
void bind_term(nb::module_& m, const char* name) {
  using V = term<T>;
  nb::class_<V> c(m, name);
  c.def(nb::init<double>())
      .def(nb::init<const handle<T>&>())
      .def_prop_ro("shape",
                   [](const V& x) { return std::pair(x.rows(), x.cols()); })
      .def_prop_ro("is_variable",
                   [](const V& x) { return in_formula(x).is_var(); })
      .def_static("call", call<T>, unlocked())
      .def(
          "stored", [](const V& x) { return in_memory(x).value.writable(); },
          unlocked())
      .def(
          "number",
          [](const V& x) { return ad::number_value<T>(in_formula(x).root()); },
          unlocked())
      .def("block", &V::block, unlocked())
      .def("transpose", &V::transpose, unlocked())
      .def("diagonal", &V::diagonal, unlocked())
      .def("lower", &V::template triangular<Lower>, unlocked())
      .def(
          "mirrored",
          [](const V& x) { return V(ad::symmetrized(in_memory(x))); },
          unlocked())
      .def(
          "repeat",
          [](const V& x, int64_t rows, int64_t cols) {
            return gpu::rep_matrix(x, rows, cols);
          },
          unlocked())
      .def(
          "gather_rows",
          [](const V& x, const gpu::index_gpu& rows) {
            return gpu::gather_rows(x, rows);
          },
          unlocked());
  bind_statistics<T>(c);
}

std::map<std::string, std::size_t> arities(const functions<double>& table) {
  std::map<std::string, std::size_t> all;
  for (const auto& [name, f] : table) all[name] = f.arity;
  return all;
}

}  // namespace

void bind_terms(nb::module_& m) {
  nb::class_<gpu::index_gpu>(m, "Index")
      .def_static(
          "of",
          [](const columns<const int>& rows) {
            return gpu::index_gpu(as_eigen(rows));
          },
          unlocked());
  bind_term<double>(m, "Term");
  bind_term<float>(m, "FloatTerm");
  std::map<std::string, std::size_t> operations;
  for (const graph::primitive* f : graph::named_operations)
    operations[f->name] = f->arity();
  m.attr("OPERATIONS") = operations;
  m.attr("JOINT_DENSITIES") = arities(joint_densities<double>());
  m.attr("POINTWISE_DENSITIES") = arities(pointwise_densities<double>());
}

}  // namespace binding
#endif
