// The ways into lifted loops. Where one declines, the host runs the loop.
#ifndef STAN_MATH_GPU_CMDSTAN_RESIDENT_LIFT_HPP_
#define STAN_MATH_GPU_CMDSTAN_RESIDENT_LIFT_HPP_

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <algorithm>
#include <stdexcept>
#include <system_error>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "stan/math/gpu/cmdstan/resident/grid.hpp"

namespace stan::math::gpu::detail::resident {

/**
 * Runs `body(grid&)`, the lifted form of a loop that changes `written`. If that
 * declines, or meets anything wrong, nothing has changed and the result is
 * false.
 */
template <typename Body, typename... Written>
bool lift(site& at, const Body& body, Written&... written) {
  std::tuple<Written...> before(written...);
  try {
    grid points;
    if (!body(points)) {
      resident::mark_if_large(at, fate::declined, written...);
      return false;
    }
    mark(at, fate::on_device);
    return true;
  } catch (const std::system_error&) {
    throw;
  } catch (const std::exception&) {
    std::tie(written...) = std::move(before);
    leave_to_stan(at);
    return false;
  }
}

/**
 * The loop `for i in first:last, A[i, i] += f(i)`, if A is on the device and
 * that is its whole diagonal. Unless the loop `varies`, f ignores i.
 */
template <typename T, typename F>
bool lift_diagonal(site& at, matrix<T>& A, int first, int last, bool varies,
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
#endif  // STAN_MATH_GPU_CMDSTAN_RESIDENT_LIFT_HPP_
