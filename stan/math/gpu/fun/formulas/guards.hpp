// Finds the argument to blame for a NaN in a formula.
#ifndef STAN_MATH_GPU_FUN_FORMULAS_GUARDS_HPP_
#define STAN_MATH_GPU_FUN_FORMULAS_GUARDS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <stdexcept>
#include <string>

#include "stan/math/gpu/err/diagnose.hpp"
#include "stan/math/gpu/fun/formulas/operands.hpp"

namespace stan::math::gpu::detail {

/** Throws if a requirement fails at an entry where f is NaN. That waits, and
 * takes a pass for each. */
template <typename T>
void diagnose_guards(const graph::node& f) {
  using graph::arg;
  const auto worked_out = [&](arg x) {
    return evaluate("a formula",
                    array_gpu<T>(graph::filled(x, f->rows, f->cols)));
  };
  for (arg x : graph::in_order({f}, [](arg y) { return y->has_guards; })) {
    if (x->op != &graph::guard) continue;
    const view<T> failures =
        worked_out((x->arguments[0] == 0) & graph::is_nan(f));
    const device_operation op(x->guards.function, failures);
    const auto at = find_first<T>(op.on(), {"x0", failures});
    if (!at) continue;
    arg value = x->arguments[1];
    const char* name = x->guards.argument;
    const std::string entry = !value->varies ? name
                              : f->rows == 1 || f->cols == 1
                                  ? entry_name(name, at->i + at->j)
                                  : entry_name(name, at->i, at->j);
    throw std::domain_error(
        text(x->guards.function, ": ", entry, " is ",
             number(download_entry(op.on(), worked_out(value), at->i, at->j)),
             ", but must be ", x->guards.range));
  }
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_FUN_FORMULAS_GUARDS_HPP_
