// The loop that adds to a diagonal, which changes a device matrix in place.
#ifndef STAN_MATH_GPU_CMDSTAN_RESIDENT_DIAGONAL_LOOP_HPP_
#define STAN_MATH_GPU_CMDSTAN_RESIDENT_DIAGONAL_LOOP_HPP_

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <algorithm>
#include <type_traits>
#include <utility>
#include <vector>

#include "stan/math/gpu/cmdstan/resident/call.hpp"

namespace stan::math::gpu::detail::resident {

/**
 * The loop `for i in first:last, A[i, i] += f(i)`, if A is on the device and
 * that is its whole diagonal. Unless the loop `varies`, f ignores i.
 */
template <typename T, typename F>
bool add_to_diagonal(site& at, matrix<T>& A, int first, int last, bool varies,
                     const F& f) {
  if (A.where() != place::device || first != 1 ||
      last != (std::min)(A.rows(), A.cols()))
    return false;
  std::vector<std::decay_t<decltype(f(1))>> values;
  try {
    for (int i = 1; i <= (varies ? last : 1); ++i) values.push_back(f(i));
  } catch (const std::logic_error&) {
    return false;
  }
  const term x =
      varies ? to_device(resident::gather(values)) : term(scalar(values[0]));
  A.update([&](term B) { return plus_diagonal(std::move(B), x); });
  mark(at, fate::on_device);
  return true;
}

}  // namespace stan::math::gpu::detail::resident

#endif  // STAN_MATH_GPU_IN_STAN
#endif  // STAN_MATH_GPU_CMDSTAN_RESIDENT_DIAGONAL_LOOP_HPP_
