// stan_math_gpu._core: the library's functions, with the GIL released.
// _core.pyi describes them, and the package's Python files give them NumPy's
// names, shapes and errors.
#if __has_include(<nanobind/nanobind.h>)
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <cstdint>
#include <exception>
#include <stdexcept>
#include <string>
#include <system_error>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "stan/math/gpu.hpp"

namespace {

namespace nb = nanobind;
namespace gpu = stan::math::gpu;
namespace cov = gpu::cov;
using Eigen::VectorXd;
using numbers = std::vector<double>;
using std::int64_t;
constexpr auto Lower = gpu::TriangularViewGPU::Lower;
const nb::call_guard<nb::gil_scoped_release> unlocked;

/** Python holds writable views, which keep their memory alive. */
template <typename T>
using handle = gpu::block_gpu<T>;

template <typename T>
handle<T> held(gpu::basic_matrix_gpu<T> A) {
  return A.block(0, 0, A.rows(), A.cols());
}

/** The first matrix decides whether a device without fp64 will do. */
template <typename T>
void open_device() {
  gpu::detail::caller_needs_fp64 = std::is_same_v<T, double>;
  gpu::detail::current_device();
  gpu::detail::caller_needs_fp64 = false;
}

template <typename T>
using columns = nb::ndarray<T, nb::ndim<2>, nb::f_contig, nb::device::cpu>;

template <typename T>
auto as_eigen(const columns<T>& a) {
  return Eigen::Matrix<std::remove_const_t<T>, Eigen::Dynamic,
                       Eigen::Dynamic>::Map(a.data(), a.shape(0), a.shape(1));
}

template <typename A, typename B>
auto combine(char sign, const A& a, const B& b) {
  return held((sign == '+'   ? a + b
               : sign == '-' ? a - b
               : sign == '*' ? a * b
               : sign == '/' ? a / b
                             : pow(a, b))
                  .matrix());
}

template <typename T>
void bind_entries(nb::class_<handle<T>>& c) {
  using H = handle<T>;
  const auto spread = [](const H& A, int64_t rows, int64_t cols) {
    return A.rows() == rows && A.cols() == cols
               ? A.array()
               : rep_matrix(A, rows, cols).array();
  };
  c.def_prop_ro("shape",
                [](const H& A) { return std::pair(A.rows(), A.cols()); })
      .def_static(
          "upload",
          [](const columns<const T>& a) {
            if (a.size() > 0) open_device<T>();
            return held(gpu::basic_matrix_gpu<T>(as_eigen(a)));
          },
          unlocked)
      .def(
          "download",
          [](const H& A, const columns<T>& out) {
            gpu::copy(as_eigen(out), A);
          },
          nb::arg().noconvert(), unlocked)
      .def(
          "to_double",
          [](const H& A) { return held(A.template cast<double>()); }, unlocked)
      .def(
          "to_float", [](const H& A) { return held(A.template cast<float>()); },
          unlocked)
      .def("block", [](H& A, int64_t i, int64_t j, int64_t rows,
                       int64_t cols) { return A.block(i, j, rows, cols); })
      .def("transpose", [](H& A) { return A.transpose(); })
      .def("diagonal", [](H& A) { return A.diagonal(); })
      .def(
          "gather_rows",
          [](const H& A, const std::vector<int>& rows) {
            return held(gather_rows(A, rows));
          },
          unlocked)
      .def(
          "assign",
          [=](H& A, const H& B) { A = spread(B, A.rows(), A.cols()); },
          unlocked)
      .def(
          "combine",
          [=](const H& A, char sign, const H& B, int64_t rows, int64_t cols) {
            return combine(sign, spread(A, rows, cols), spread(B, rows, cols));
          },
          unlocked)
      .def(
          "with_number",
          [](const H& A, char sign, double number, bool number_first) {
            return number_first ? combine(sign, number, A.array())
                                : combine(sign, A.array(), number);
          },
          unlocked)
      .def(
          "abs", [](const H& A) { return held(abs(A.array()).matrix()); },
          unlocked)
      .def(
          "column_sums", [](const H& A) { return held(colwise_sum(A)); },
          unlocked);
}

template <typename T>
void bind_algebra(nb::class_<handle<T>>& c) {
  using H = handle<T>;
  c.def(
       "matmul", [](const H& A, const H& B) { return held(A * B); }, unlocked)
      .def(
          "cholesky",
          [](const H& A) {
            return held(cholesky_decompose(A.template triangular<Lower>()));
          },
          unlocked)
      .def(
          "solve",
          [](const H& A, const H& B) { return held(mdivide_left(A, B)); },
          unlocked)
      .def(
          "inv", [](const H& A) { return held(inverse(A)); }, unlocked)
      .def(
          "slogdet",
          [](const H& A) {
            const auto det = gpu::detail::determinant_of<T>("slogdet", A);
            return std::pair(det.sign(), det.log_abs());
          },
          unlocked)
      .def(
          "qr_r", [](const H& A) { return held(qr_thin_R(A)); }, unlocked)
      .def(
          "qr",
          [](const H& A, bool complete) {
            const gpu::qr_gpu<T> f(A);
            if (!complete)
              return std::pair(held(f.matrixQ()), held<T>(f.matrixR()));
            const gpu::basic_matrix_gpu<T> zeros(A.rows() - f.matrixR().rows(),
                                                 A.cols());
            return std::pair(held(f.apply_Q(gpu::identity<T>(A.rows()))),
                             held(append_row(f.matrixR(), zeros)));
          },
          unlocked)
      .def(
          "eigvalsh",
          [](const H& A) {
            return held(eigenvalues_sym(A.template triangular<Lower>()));
          },
          unlocked)
      .def(
          "eigh",
          [](const H& A) {
            auto [vectors, values] =
                eigendecompose_sym(A.template triangular<Lower>());
            return std::pair(held(std::move(values)), held(std::move(vectors)));
          },
          unlocked)
      .def(
          "svdvals", [](const H& A) { return held(singular_values(A)); },
          unlocked)
      .def(
          "svd",
          [](const H& A) {
            const gpu::svd_gpu<T> f(A);
            return std::tuple(held<T>(f.matrixU()),
                              held<T>(f.singular_values()),
                              held<T>(f.matrixV()));
          },
          unlocked)
      .def(
          "truncated_svd",
          [](const H& A, double tolerance) {
            const gpu::svd_gpu<T> f(A);
            const gpu::detail::device_operation op("svd", f.singular_values());
            if (tolerance < 0)
              tolerance = gpu::detail::rank_tolerance<T>(A.rows(), A.cols());
            return std::tuple(held<T>(f.matrixU()),
                              held<T>(f.singular_values()),
                              held<T>(f.matrixV()),
                              divisors(op.on(), triples_of(f), tolerance));
          },
          unlocked)
      .def(
          "mirrored",
          [](const H& A) {
            gpu::basic_matrix_gpu<T> S = A;
            S.triangular_transpose();
            return held(std::move(S));
          },
          unlocked)
      .def(
          "append_col",
          [](const H& A, const H& B) { return held(append_col(A, B)); },
          unlocked);
}

/** A batch travels as its items side by side, and their count. */
template <typename T>
void bind_batches(nb::class_<handle<T>>& c) {
  using H = handle<T>;
  using batch = gpu::batch_gpu<T>;
  c.def(
       "batch_matmul",
       [](const H& A, int64_t n, const H& B) {
         return (batch(A, n) * batch(B, n)).matrix();
       },
       unlocked)
      .def(
          "batch_solve",
          [](const H& A, int64_t n, const H& B) {
            return mdivide_left(batch(A, n), batch(B, n)).matrix();
          },
          unlocked)
      .def(
          "batch_cholesky",
          [](const H& A, int64_t n) {
            return cholesky_decompose(batch(A, n)).matrix();
          },
          unlocked)
      .def(
          "batch_inv",
          [](const H& A, int64_t n) { return inverse(batch(A, n)).matrix(); },
          unlocked)
      .def(
          "batch_slogdet",
          [](const H& A, int64_t n) {
            auto [signs, logs] =
                gpu::detail::signed_log_determinants("slogdet", batch(A, n));
            return std::pair(held(std::move(signs)), held(std::move(logs)));
          },
          unlocked);
}

template <typename T>
void bind_matrix(nb::module_& m, const char* name) {
  nb::class_<handle<T>> c(m, name);
  bind_entries<T>(c);
  bind_algebra<T>(c);
  bind_batches<T>(c);
}

VectorXd vector_of(const numbers& values) {
  return VectorXd::Map(values.data(), values.size());
}

cov::function term(const std::string& name, const numbers& scales) {
  const cov::length_scale rho = scales.size() == 1
                                    ? cov::length_scale(scales[0])
                                    : cov::length_scale(vector_of(scales));
  if (name == "exp_quad") return cov::exp_quad(1, rho);
  if (name == "exponential") return cov::exponential(1, rho);
  if (name == "matern32") return cov::matern32(1, rho);
  if (name == "matern52") return cov::matern52(1, rho);
  if (name == "rational_quadratic") return cov::rational_quadratic(1, rho, 1);
  if (name == "periodic") return cov::periodic(1, 1, 1);
  return name == "dot_prod" ? cov::dot_prod(1) : cov::constant(1);
}

void bind_processes(nb::module_& m) {
  using H = handle<double>;
  using process = gpu::gp_gpu<double>;
  nb::class_<cov::function>(m, "Covariance")
      .def_static("term", term)
      .def("__add__",
           [](const cov::function& a, const cov::function& b) { return a + b; })
      .def("__mul__",
           [](const cov::function& a, const cov::function& b) { return a * b; })
      .def("with_parameters", [](const cov::function& k, const numbers& theta) {
        return k.with_parameters(vector_of(theta));
      });
  nb::class_<process>(m, "Process")
      .def_static(
          "fit",
          [](const cov::function& k, const H& X, const H& y,
             const numbers& sigma) {
            return sigma.size() == 1 ? process(k, X, y, sigma[0])
                                     : process(k, X, y, vector_of(sigma));
          },
          unlocked)
      .def("log_marginal", &process::log_marginal)
      .def(
          "gradient",
          [](const process& gp) {
            auto g = gp.gradient();
            return std::pair(
                numbers(g.d_parameters.data(),
                        g.d_parameters.data() + g.d_parameters.size()),
                held(std::move(g.d_y)));
          },
          unlocked)
      .def(
          "predict",
          [](const process& gp, const H& X) {
            auto p = gp.predict(X);
            return std::pair(held(std::move(p.mean)),
                             held(std::move(p.variance)));
          },
          unlocked)
      .def(
          "predict_mean",
          [](const process& gp, const H& X) {
            return held(gp.predict_mean(X));
          },
          unlocked)
      .def(
          "predict_covariance",
          [](const process& gp, const H& X) {
            return held(gp.predict_covariance(X));
          },
          unlocked);
}

void raise_linalg_error(const std::exception_ptr& thrown, void* type) {
  try {
    std::rethrow_exception(thrown);
  } catch (const std::domain_error& error) {
    PyErr_SetString(static_cast<PyObject*>(type), error.what());
  }
}

}  // namespace

NB_MODULE(_core, m) {
  nb::object linalg_error =
      nb::module_::import_("numpy.linalg").attr("LinAlgError");
  nb::register_exception_translator(raise_linalg_error,
                                    linalg_error.release().ptr());
  const nb::exception<std::system_error> device_error(m, "DeviceError",
                                                      PyExc_RuntimeError);
  m.def(
      "device",
      [] {
        open_device<double>();
        return gpu::opencl_context.description();
      },
      unlocked);
  m.def(
      "has_fp64", [] { return gpu::detail::current_device().info.fp64; },
      unlocked);
  gpu::detail::entries_count_from_zero = true;
  bind_matrix<double>(m, "Handle");
  bind_matrix<float>(m, "FloatHandle");
  bind_processes(m);
}
#endif
