// Reverse-mode autodiff, with one step on the tape for a whole matrix.
#ifndef STAN_MATH_GPU_AD_VARIABLE_HPP_
#define STAN_MATH_GPU_AD_VARIABLE_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <memory>
#include <optional>
#include <utility>

#include "stan/math/gpu/ad/adjoint.hpp"

namespace stan::math::gpu::detail::ad {

template <typename T>
using shared_adjoint = std::shared_ptr<adjoint<T>>;

/** A matrix in device memory. It never changes once another holds it. */
template <typename T>
struct variable {
  entries<T> value;
  shared_adjoint<T> adj = {};  ///< none for a constant

  /** Whether entries (i, j) and (j, i) are one function of the parameters. Then
   * only the symmetric part of its adjoint matters. */
  bool is_symmetric = false;

  /** For a Cholesky factor, the adjoint of the symmetric matrix that was
   * factored. */
  std::optional<shared_adjoint<T>> factor_of = {};

  bool is_known_finite = false;

  index rows() const { return value.rows(); }
  index cols() const { return value.cols(); }
  bool is_var() const { return adj != nullptr; }
};

/** The adjoint of a new result, which `back(adjoint&)` passes on in the reverse
 * pass. A constant has none. */
template <typename T, typename Back>
shared_adjoint<T> recorded(index rows, index cols, bool is_var, Back back) {
  tape* const steps = tape::current();
  if (steps == nullptr) return nullptr;
  steps->note_operation();
  if (!is_var) return nullptr;
  auto adj = std::make_shared<adjoint<T>>(rows, cols);
  steps->record([adj, back = std::move(back)] {
    if (!adj->is_zero()) back(*adj);
  });
  return adj;
}

template <typename T, typename Back>
variable<T> matrix_result(entries<T> value, bool is_var, Back back) {
  shared_adjoint<T> adj =
      recorded<T>(value.rows(), value.cols(), is_var, std::move(back));
  return {std::move(value), std::move(adj)};
}

}  // namespace stan::math::gpu::detail::ad

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_AD_VARIABLE_HPP_
