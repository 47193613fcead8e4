// Covariance functions, and the Gaussian processes of the regressor.
#if __has_include(<nanobind/nanobind.h>)
#include <cstdint>
#include <string>
#include <utility>

#include "bindings/python/common.hpp"
#include "stan/math/gpu/prob/covariance/by_name.hpp"

namespace binding {

namespace {

using H = handle<double>;

auto slopes(gpu::gp_gradient<double> g) {
  const double* first = g.d_parameters.data();
  return std::pair(numbers(first, first + g.d_parameters.size()),
                   held(std::move(g.d_y)));
}

auto moments(gpu::gp_prediction<double> p) {
  return std::pair(held(std::move(p.mean)), held(std::move(p.variance)));
}

void bind_exact(nb::module_& m) {
  using process = gpu::gp_gpu<double>;
  nb::class_<process>(m, "Process")
      .def_static(
          "fit",
          [](const cov::function& k, const H& X, const H& y,
             const numbers& sigma) {
            return sigma.size() == 1 ? process(k, X, y, sigma[0])
                                     : process(k, X, y, vector_of(sigma));
          },
          unlocked())
      .def("log_marginal", &process::log_marginal)
      .def(
          "gradient", [](const process& gp) { return slopes(gp.gradient()); },
          unlocked())
      .def(
          "predict",
          [](const process& gp, const H& X) { return moments(gp.predict(X)); },
          unlocked())
      .def(
          "predict_mean",
          [](const process& gp, const H& X) {
            return held(gp.predict_mean(X));
          },
          unlocked())
      .def(
          "predict_covariance",
          [](const process& gp, const H& X) {
            return held(gp.predict_covariance(X));
          },
          unlocked());
}

void bind_neighbours(nb::module_& m) {
  using points = gpu::vecchia_gpu<double>;
  using gpu::detail::view_of;
  nb::class_<points>(m, "Neighbours")
      .def_static(
          "find",
          [](const columns<const double>& X, std::int64_t count,
             const numbers& scales) {
            open_device<double>();
            return points(as_eigen(X), count, scales);
          },
          unlocked())
      .def(
          "gradient",
          [](const points& X, const cov::function& k, const H& y, double sigma,
             const H& noise) {
            auto g = gpu::detail::vecchia_gradient<double>(
                k, graph_of(X), y, sigma, view_of(noise));
            const double value = g.value;
            return std::pair(value, slopes(std::move(g)));
          },
          unlocked())
      .def(
          "predict",
          [](const points& X, const cov::function& k, const H& y, double sigma,
             const H& noise, const columns<const double>& X_new) {
            return moments(gpu::detail::vecchia_prediction<double>(
                k, graph_of(X), y, sigma,
                gpu::detail::point_columns("X", as_eigen(X_new)),
                view_of(noise)));
          },
          unlocked());
}

}  // namespace

void bind_processes(nb::module_& m) {
  nb::class_<cov::function>(m, "Covariance")
      .def_static("term",
                  [](const std::string& name, const numbers& parameters) {
                    return gpu::detail::covariance_named(name, parameters);
                  })
      .def("__add__",
           [](const cov::function& a, const cov::function& b) { return a + b; })
      .def("__mul__",
           [](const cov::function& a, const cov::function& b) { return a * b; })
      .def("on", &cov::function::on)
      .def("with_parameters", [](const cov::function& k, const numbers& theta) {
        return k.with_parameters(vector_of(theta));
      });
  bind_exact(m);
  bind_neighbours(m);
  nb::class_<gpu::laplace_gpu<double>>(m, "Laplace")
      .def("log_marginal", &gpu::laplace_gpu<double>::log_marginal)
      .def(
          "mode",
          [](const gpu::laplace_gpu<double>& fit) { return held(fit.mode()); },
          unlocked())
      .def(
          "predict",
          [](const gpu::laplace_gpu<double>& fit, const H& K_cross,
             const H& variances) {
            return moments(fit.predict(K_cross, variances));
          },
          unlocked());
}

}  // namespace binding
#endif
