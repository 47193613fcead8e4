// The ways to tridiagonal form against one another, for their switch-over
// sizes.
#include <limits>
#include <utility>
#include <vector>

#include "test/benchmark/sections.hpp"

namespace benchmark {
namespace {

namespace detail = stan::math::gpu::detail;

/** Eigenvalues with one setting of the back end at `ours`, and at `theirs`. */
template <typename Setting>
void compare(const char* what, const stan::math::matrix_gpu& S,
             Setting& setting, const Setting& ours, const char* against,
             const Setting& theirs) {
  const auto values_with = [&](Setting value) {
    const Setting usual = std::exchange(setting, value);
    auto values = eigenvalues_sym(S);
    setting = usual;
    return values;
  };
  verify(from_matrix_gpu(values_with(ours))
             .isApprox(from_matrix_gpu(values_with(theirs)), 1e-12),
         what);
  const std::vector<double> ms = race({finished([&] { values_with(ours); }),
                                       finished([&] { values_with(theirs); })});
  report(what, S.rows(), ms[0], against, ms[1]);
}

}  // namespace

void tridiagonal(const sizes& orders) {
  auto& kernels = dynamic_cast<detail::portable::backend<double>&>(
      detail::backend_of<double>(detail::current_stream()));
  auto* nvidia = dynamic_cast<detail::nvidia::backend<double>*>(&kernels);
  for (const int n : orders) {
    const auto S =
        positive_definite(stan::math::matrix_gpu(random_matrix(n, n)));
    compare("eigenvalues, two stages", S, kernels.shapes.blocks.two_stage, 0,
            "one stage", std::numeric_limits<int>::max());
    if (nvidia != nullptr && !nvidia->variants.empty())
      compare("eigenvalues, one launch", S, nvidia->variants.front().sytd2,
              std::vector(nvidia->variants.front().sytd2), "a launch a column",
              {});
  }
}

}  // namespace benchmark
