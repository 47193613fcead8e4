// Evaluates operations and distributions for test_functions.py.
//
// It reads: a precision, a name, the numbers of arguments and of points, a 1
// for each argument that has a derivative, and the points. For each point it
// prints the value and those derivatives.
#include <cstdlib>
#include <functional>
#include <iostream>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "stan/math/gpu/expr/operations/by_name.hpp"
#include "stan/math/gpu/matrix/copy.hpp"
#include "stan/math/gpu/prob/univariate/functions.hpp"

namespace {

namespace gpu = stan::math::gpu;
namespace graph = gpu::detail::graph;
using graph::node;
using function = std::function<node(const graph::nodes&)>;

template <typename D>
D of(const graph::nodes& x) {
  constexpr auto count = sizeof(D) / sizeof(node);
  if constexpr (count == 1) return D{x[0]};
  if constexpr (count == 2) return D{x[0], x[1]};
  if constexpr (count == 3) return D{x[0], x[1], x[2]};
  if constexpr (count == 4) return D{x[0], x[1], x[2], x[3]};
}

std::map<std::string, function> functions;

template <typename D>
void add_density(const std::string& name) {
  functions[name + ".log_density"] = [](const graph::nodes& x) {
    return of<D>(x).log_density().sum(false);
  };
}

template <typename D>
void add(const std::string& name) {
  add_density<D>(name);
  functions[name + ".lower"] = [](const graph::nodes& x) {
    return of<D>(x).log_tail(graph::side::lower);
  };
  functions[name + ".upper"] = [](const graph::nodes& x) {
    return of<D>(x).log_tail(graph::side::upper);
  };
}

template <typename T>
void run(const function& f, const std::vector<bool>& varies,
         const Eigen::MatrixXd& points) {
  const gpu::basic_matrix_gpu<T> X(points);
  graph::nodes x;
  for (int k = 0; k < X.cols(); ++k) x[k] = gpu::detail::node_of(X.col(k));
  graph::outputs<T> wanted{X.rows(), 1, {f(x)}};
  for (int k = 0; k < X.cols(); ++k) {
    if (varies[k]) wanted.values.push_back(derivative(wanted.values[0], x[k]));
  }
  const gpu::basic_matrix_gpu<T> results(
      X.rows(), static_cast<int>(wanted.values.size()));
  for (int k = 0; k < results.cols(); ++k)
    wanted.stores.push_back(gpu::detail::view_of(results.col(k)));
  evaluate(gpu::detail::current_stream(), graph::program(wanted.values),
           wanted);
  std::cout.precision(17);
  std::cout << from_matrix_gpu(results).template cast<double>() << std::endl;
}

void serve() {
  add<graph::normal>("normal");
  add<graph::std_normal>("std_normal");
  add<graph::student_t>("student_t");
  add<graph::cauchy>("cauchy");
  add<graph::logistic>("logistic");
  add<graph::double_exponential>("double_exponential");
  add<graph::gumbel>("gumbel");
  add<graph::skew_normal>("skew_normal");
  add<graph::exp_mod_normal>("exp_mod_normal");
  add<graph::von_mises>("von_mises");
  add<graph::uniform>("uniform");
  add<graph::lognormal>("lognormal");
  add<graph::exponential>("exponential");
  add<graph::gamma>("gamma");
  add<graph::inv_gamma>("inv_gamma");
  add<graph::chi_square>("chi_square");
  add<graph::weibull>("weibull");
  add<graph::frechet>("frechet");
  add<graph::loglogistic>("loglogistic");
  add<graph::rayleigh>("rayleigh");
  add<graph::pareto>("pareto");
  add<graph::beta>("beta");
  add<graph::beta_proportion>("beta_proportion");
  add<graph::bernoulli>("bernoulli");
  add<graph::binomial>("binomial");
  add<graph::beta_binomial>("beta_binomial");
  add<graph::poisson>("poisson");
  add<graph::neg_binomial>("neg_binomial");
  add<graph::neg_binomial_2>("neg_binomial_2");
  add_density<graph::bernoulli_logit>("bernoulli_logit");
  add_density<graph::binomial_logit>("binomial_logit");
  add_density<graph::poisson_log>("poisson_log");
  add_density<graph::neg_binomial_2_log>("neg_binomial_2_log");
  for (const graph::primitive* op : graph::named_operations)
    functions[op->name] = [op](const graph::nodes& x) {
      return node(op->with(x));
    };

  std::string precision, name, word;
  for (int arity = 0, count = 0;
       std::cin >> precision >> name >> arity >> count;) {
    std::vector<bool> varies(arity);
    for (int k = 0; k < arity && std::cin >> word; ++k) varies[k] = word == "1";
    Eigen::MatrixXd points(arity, count);
    for (int k = 0; k < points.size() && std::cin >> word; ++k)
      points(k) = std::strtod(word.c_str(), nullptr);
    (precision == "double" ? run<double> : run<float>)(functions.at(name),
                                                       varies,
                                                       points.transpose());
  }
}

}  // namespace

int main() {
  try {
    serve();
  } catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
  }
}
