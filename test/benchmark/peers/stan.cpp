// Stan Math's own OpenCL backend, on the device under test.
#if __has_include(<stan/math.hpp>)

#define OPENCL_PLATFORM_ID benchmark::platform_id()
#define OPENCL_DEVICE_ID benchmark::device_id()

#include "test/benchmark/contest.hpp"
// clang-format off
#include <stan/math/opencl/prim.hpp>  // NOLINT(build/include_order)
// clang-format on

#include <memory>  // NOLINT(build/include_order)
#include <vector>  // NOLINT(build/include_order)

namespace benchmark {
namespace {

namespace math = stan::math;
using matrix = math::matrix_cl<double>;

template <typename Call>
std::vector<route> by(const problem& p, Call call) {
  const auto A = std::make_shared<matrix>(p.A);
  const auto B = std::make_shared<matrix>(p.B);
  const auto R = std::make_shared<matrix>();
  return {{"Stan Math matrix_cl",
           [=] {
             *R = call(*A, *B);
             math::opencl_context.queue().finish();
           },
           [R] { return math::from_matrix_cl(*R); }}};
}

std::vector<route> routes(const problem& p) {
  if (p.kind == task::multiply)
    return by(p, [](const matrix& A, const matrix& B) { return A * B; });
  if (p.kind == task::cholesky) {
    return by(p, [](const matrix& A, const matrix& /*B*/) {
      return math::cholesky_decompose(A);
    });
  }
  return {};
}

const bool entered = enter("stan", routes);

}  // namespace
}  // namespace benchmark
#endif
