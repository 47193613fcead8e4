// Checks for the arguments of users' own functions. Each names `function` and
// the argument in its message.
#ifndef STAN_MATH_GPU_FUN_CHECKS_HPP_
#define STAN_MATH_GPU_FUN_CHECKS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <stdexcept>

#include "stan/math/gpu/backend/portable/cholesky/copy_symmetric.hpp"
#include "stan/math/gpu/err/deferred_checks.hpp"
#include "stan/math/gpu/matrix/device_operation.hpp"

namespace stan::math::gpu {

/** @throw std::invalid_argument if A is not square */
template <typename T>
void check_square(const char* function, const char* name,
                  const view_gpu<T>& A) {
  const detail::operation op(function);
  detail::require_square(name, A);
}

/**
 * A and B are matrices or views. It takes their exact types, to be preferred to
 * Stan's function.
 * @throw std::invalid_argument if they differ in shape
 */
template <template <typename> class M1, template <typename> class M2,
          typename T, typename U,
          typename = std::enable_if_t<detail::is_on_device<M1<T>> &&
                                      detail::is_on_device<M2<U>>>>
void check_matching_dims(const char* function, const char* name1,
                         const M1<T>& A, const char* name2, const M2<U>& B) {
  const detail::operation op(function);
  detail::require_same_shape(name1, A, name2, B);
}

/**
 * A triangular view stands for a symmetric matrix, and passes.
 * @throw std::invalid_argument if A is not square
 * @throw std::domain_error if A is not finite, or differs from its transpose by
 * more than rounding explains; doc/accuracy.md has the rule
 */
template <typename T>
void check_symmetric(const char* function, const char* name,
                     const view_gpu<T>& A) {
  const detail::device_operation op(function, A);
  detail::require_square(name, A);
  if (A.size() == 0) return;
  detail::deferred_checks<T> checks(op.on());
  measure_symmetry(op.on(), detail::view_of(A),
                   checks.require_symmetric(name, detail::view_of(A)));
  checks.wait();
}

/** @throw std::domain_error if A has a NaN */
template <typename T>
void check_nan(const char* function, const char* name, const view_gpu<T>& A) {
  const detail::device_operation op(function, A);
  if (A.size() == 0) return;
  if (const auto at = detail::find_first<T>(
          op.on(), {"isnan(x0) ? 1 : 0", detail::view_of(A)})) {
    detail::fail<std::domain_error>(name, " has a NaN, at ",
                                    detail::entry_name(name, at->i, at->j));
  }
}

/** @throw std::domain_error if A has a zero on its diagonal */
template <typename T>
void check_diagonal_zeros(const char* function, const char* name,
                          const view_gpu<T>& A) {
  const detail::device_operation op(function, A);
  if (A.size() > 0) diagnose_zero_diagonal(op.on(), name, detail::view_of(A));
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::check_diagonal_zeros;
using gpu::check_matching_dims;
using gpu::check_nan;
using gpu::check_square;
using gpu::check_symmetric;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_FUN_CHECKS_HPP_
