// The module stan_math_gpu._core, and its matrices. Calls release the GIL.
#if __has_include(<nanobind/nanobind.h>)
#include <cstdint>
#include <exception>
#include <stdexcept>
#include <system_error>
#include <tuple>
#include <utility>
#include <vector>

#include "bindings/python/common.hpp"
#include "stan/math/gpu/backend/portable/batch/decompose.hpp"

namespace binding {

namespace {

using std::int64_t;

template <typename T>
void bind_entries(nb::class_<handle<T>>& c) {
  using H = handle<T>;
  c.def_prop_ro("shape",
                [](const H& A) { return std::pair(A.rows(), A.cols()); })
      .def_static(
          "upload",
          [](const columns<const T>& a) {
            if (a.size() > 0) open_device<T>();
            return held(gpu::basic_matrix_gpu<T>(as_eigen(a)));
          },
          unlocked())
      .def(
          "download",
          [](const H& A, const columns<T>& out) {
            gpu::copy(as_eigen(out), A);
          },
          nb::arg().noconvert(), unlocked())
      .def(
          "to_double",
          [](const H& A) { return held(A.template cast<double>()); },
          unlocked())
      .def(
          "to_float", [](const H& A) { return held(A.template cast<float>()); },
          unlocked())
      .def("block", [](H& A, int64_t i, int64_t j, int64_t rows,
                       int64_t cols) { return A.block(i, j, rows, cols); })
      .def("transpose", [](H& A) { return A.transpose(); })
      .def("diagonal", [](H& A) { return A.diagonal(); })
      .def(
          "entries_at",
          [](const H& A, const gpu::index_gpu& i, const gpu::index_gpu& j) {
            return held(gpu::detail::gathered_entries<T>(A, i, j));
          },
          unlocked())
      .def(
          "assign",
          [](H& A, const H& B) {
            A = A.rows() == B.rows() && A.cols() == B.cols()
                    ? B.array()
                    : rep_matrix(B, A.rows(), A.cols()).array();
          },
          unlocked());
}

template <typename T>
void bind_algebra(nb::class_<handle<T>>& c) {
  using H = handle<T>;
  c.def(
       "matmul", [](const H& A, const H& B) { return held(A * B); }, unlocked())
      .def(
          "cholesky",
          [](const H& A) {
            return held(cholesky_decompose(A.template triangular<Lower>()));
          },
          unlocked())
      .def(
          "solve",
          [](const H& A, const H& B) { return held(mdivide_left(A, B)); },
          unlocked())
      .def(
          "inv", [](const H& A) { return held(inverse(A)); }, unlocked())
      .def(
          "slogdet",
          [](const H& A) {
            const auto det = gpu::detail::determinant_of<T>("slogdet", A);
            return std::pair(det.sign(), det.log_abs());
          },
          unlocked())
      .def(
          "qr_r", [](const H& A) { return held(qr_thin_R(A)); }, unlocked())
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
          unlocked())
      .def(
          "eigvalsh",
          [](const H& A) {
            return held(eigenvalues_sym(A.template triangular<Lower>()));
          },
          unlocked())
      .def(
          "eigh",
          [](const H& A) {
            auto [vectors, values] =
                eigendecompose_sym(A.template triangular<Lower>());
            return std::pair(held(std::move(values)), held(std::move(vectors)));
          },
          unlocked())
      .def(
          "svdvals", [](const H& A) { return held(singular_values(A)); },
          unlocked())
      .def(
          "svd",
          [](const H& A) {
            const gpu::svd_gpu<T> f(A);
            return std::tuple(held<T>(f.matrixU()),
                              held<T>(f.singular_values()),
                              held<T>(f.matrixV()));
          },
          unlocked())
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
          unlocked())
      .def(
          "append_col",
          [](const H& A, const H& B) { return held(append_col(A, B)); },
          unlocked());
}

/** Without floors, a pseudo-inverse takes the rule of svd_gpu::rank. */
template <typename T>
auto decompose_items(const handle<T>& A, int64_t count, int task,
                     bool is_complete, bool was_transposed,
                     const handle<T>& floors) {
  namespace detail = gpu::detail;
  const detail::device_operation op("a stack's decomposition", A, floors);
  const auto items = as_batch(detail::view_of(A), count, A.cols() / count);
  detail::portable::negligible_values<T> negligible{detail::view_of(floors)};
  if (floors.size() == 0) {
    negligible = {
        detail::allocate<T>(op.on(), count, 1),
        static_cast<T>(detail::rank_tolerance<T>(items.rows, items.cols))};
    fill(
        op.on(), negligible.of_largest,
        static_cast<T>(detail::rank_tolerance<double>(items.rows, items.cols)));
  }
  const auto [Q, V, values] = detail::portable::decompose_items(
      op.on(), detail::portable::decomposition{task}, items, is_complete,
      was_transposed, negligible);
  return std::tuple(held(adopt(side_by_side(Q))), held(adopt(side_by_side(V))),
                    held(adopt(side_by_side(values))));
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
       unlocked())
      .def(
          "batch_solve",
          [](const H& A, int64_t n, const H& B) {
            return mdivide_left(batch(A, n), batch(B, n)).matrix();
          },
          unlocked())
      .def(
          "batch_cholesky",
          [](const H& A, int64_t n) {
            return cholesky_decompose(batch(A, n)).matrix();
          },
          unlocked())
      .def(
          "batch_inv",
          [](const H& A, int64_t n) { return inverse(batch(A, n)).matrix(); },
          unlocked())
      .def(
          "batch_slogdet",
          [](const H& A, int64_t n) {
            auto [signs, logs] =
                gpu::detail::signed_log_determinants("slogdet", batch(A, n));
            return std::pair(held(std::move(signs)), held(std::move(logs)));
          },
          unlocked())
      .def("batch_decompose", decompose_items<T>, unlocked());
}

template <typename T>
void bind_matrix(nb::module_& m, const char* name) {
  nb::class_<handle<T>> c(m, name);
  bind_entries<T>(c);
  bind_algebra<T>(c);
  bind_batches<T>(c);
}

void raise_linalg_error(const std::exception_ptr& thrown, void* type) {
  try {
    std::rethrow_exception(thrown);
  } catch (const std::domain_error& error) {
    PyErr_SetString(static_cast<PyObject*>(type), error.what());
  }
}

void bind_module(nb::module_& m) {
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
      unlocked());
  m.def(
      "has_fp64", [] { return gpu::detail::current_device().info.fp64; },
      unlocked());
  gpu::detail::entries_count_from_zero = true;
  bind_matrix<double>(m, "Handle");
  bind_matrix<float>(m, "FloatHandle");
  m.def("is_small_item", gpu::detail::portable::is_small_item);
  bind_processes(m);
  bind_terms(m);
}

}  // namespace
}  // namespace binding

NB_MODULE(_core, m) { binding::bind_module(m); }
#endif
