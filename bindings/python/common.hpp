// What the files of stan_math_gpu._core share. _core.pyi describes the module,
// and the package's Python files give it NumPy's names, shapes and errors.
#ifndef BINDINGS_PYTHON_COMMON_HPP_
#define BINDINGS_PYTHON_COMMON_HPP_

#if __has_include(<nanobind/nanobind.h>)
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <type_traits>
#include <vector>

#include "stan/math/gpu.hpp"

namespace binding {

namespace nb = nanobind;
namespace gpu = stan::math::gpu;
namespace cov = gpu::cov;
using numbers = std::vector<double>;
inline constexpr auto Lower = gpu::TriangularViewGPU::Lower;
using unlocked = nb::call_guard<nb::gil_scoped_release>;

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

inline Eigen::VectorXd vector_of(const numbers& values) {
  return Eigen::VectorXd::Map(values.data(), values.size());
}

void bind_terms(nb::module_& m);
void bind_processes(nb::module_& m);

}  // namespace binding

#endif
#endif  // BINDINGS_PYTHON_COMMON_HPP_
