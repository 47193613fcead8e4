// Statements on long data are not run, but deferred: each adds to a trace,
// which the device runs when the host needs a variable or the function ends.
// The first evaluation makes the traces, and later ones only follow them.
#ifndef STAN_MATH_GPU_CMDSTAN_RESIDENT_DEFERRAL_HPP_
#define STAN_MATH_GPU_CMDSTAN_RESIDENT_DEFERRAL_HPP_

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <cstddef>
#include <initializer_list>
#include <memory>

#include "stan/math/gpu/cmdstan/resident/reference.hpp"

namespace stan::math::gpu::detail::resident {

/** A statement of the model's C++. */
struct step {
  enum kind { on_host, single, loop };

  std::size_t offset;  ///< in the source
  kind is = on_host;
  site* at = nullptr;
  bool leaves_draws =
      false;  ///< to the host, and sets the holders of their arguments
};

/** A statement is traced for at most so many values of its sizes and integers.
 */
inline constexpr int most_variants = 64;

using references = std::initializer_list<reference>;

/** The deferred work of one call of a function. */
class deferral {
 public:
  /** `idle` counts the calls in a row that have not used the device. */
  deferral(int& idle, bool has_vars, bool propto, bool jacobian) : idle_(idle) {
    constexpr int most_idle =
        1000;  // a function that a host loop calls is soon left alone
    if (idle < most_idle) start(has_vars, propto, jacobian);
  }

  ~deferral() {
    if (work_ != nullptr) end();
  }

  deferral(const deferral&) = delete;
  deferral& operator=(const deferral&) = delete;

  /** Whether the statement is deferred. If not, the host's variables are ready
   * for it. */
  bool takes(const step& s, references all) {
    return work_ != nullptr && follow(s, all);
  }

  /** Makes the checks that are left, and adds to the target. */
  template <typename T>
  void settle(stan::math::accumulator<T>& target) {
    if (work_ != nullptr) target.add(total().as<T>());
  }

  void settle() {
    if (work_ != nullptr) total();
  }

  /** Whether the statement has been run, at once. */
  template <typename... Target>
  bool runs(const step& s, references all, Target&... target) {
    if (!takes(s, all)) return false;
    takes({s.offset}, all);
    settle(target...);
    return true;
  }

 private:
  class work;

  void start(bool has_vars, bool propto, bool jacobian);
  void end();
  bool follow(const step& s, references all);
  scalar total();

  int& idle_;
  work* work_ = nullptr;
};

/** For a model whose C++ is `source`. */
std::shared_ptr<tracer> make_tracer(const char* source);

}  // namespace stan::math::gpu::detail::resident

#endif  // STAN_MATH_GPU_IN_STAN
#endif  // STAN_MATH_GPU_CMDSTAN_RESIDENT_DEFERRAL_HPP_
