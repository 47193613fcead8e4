// CLBlast's gemm on our queue: as shipped, and on a GPU with larger tiles too.
#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "test/benchmark/sections.hpp"

#if __has_include(<clblast.h>)
#include <clblast.h>

namespace benchmark {
namespace {

namespace math = stan::math;
using parameters = std::unordered_map<std::string, std::size_t>;

parameters with_tiles(std::size_t m, std::size_t n, std::size_t items_m,
                      std::size_t items_n, std::size_t width) {
  return {{"GEMMK", 0},       {"KREG", 1},        {"KWG", 16},
          {"KWI", 2},         {"MWG", m},         {"NWG", n},
          {"MDIMA", items_m}, {"MDIMC", items_m}, {"NDIMB", items_n},
          {"NDIMC", items_n}, {"SA", 1},          {"SB", 1},
          {"STRM", 1},        {"STRN", 1},        {"VWM", width},
          {"VWN", width}};
}

template <typename T>
std::vector<route> gemm(const problem& p) {
  using matrix = math::basic_matrix_gpu<T>;
  constexpr auto precision = sizeof(T) == 8 ? clblast::Precision::kDouble
                                            : clblast::Precision::kSingle;
  cl_device_id device = math::opencl_context.device()[0]();
  const auto n = static_cast<std::size_t>(p.A.rows());
  const auto A = std::make_shared<matrix>(p.A);
  const auto B = std::make_shared<matrix>(p.B);
  const auto C = std::make_shared<matrix>(n, n);
  const auto work = std::make_shared<matrix>(n + 128, 3 * (n + 128));
  const auto run = finished([=] {
    constexpr auto plain = clblast::Transpose::kNo;
    const auto ld = static_cast<std::size_t>(A->outer_stride());
    const auto status = clblast::Gemm<T>(
        clblast::Layout::kColMajor, plain, plain, n, n, n, 1, A->buffer()(), 0,
        ld, B->buffer()(), 0, ld, 0, C->buffer()(), 0, ld,
        &math::opencl_context.queue()(), nullptr, work->buffer()());
    verify(status == clblast::StatusCode::kSuccess, "CLBlast");
  });

  static parameters shipped;
  if (shipped.empty())
    clblast::RetrieveParameters(device, "Xgemm", precision, shipped);
  std::vector<parameters> choices = {shipped};
  if (math::gpu::detail::current_device().info.is_gpu()) {
    choices.push_back(with_tiles(128, 64, 16, 8, 16 / sizeof(T)));
    choices.push_back(with_tiles(128, 128, 16, 16, 16 / sizeof(T)));
  }
  const auto use = [&](const parameters& choice) {
    clblast::OverrideParameters(device, "Xgemm", precision, choice);
  };
  std::vector<double> ms;
  for (const parameters& choice : choices) {
    use(choice);
    ms.push_back(race({run})[0]);
  }
  const auto best = std::min_element(ms.begin(), ms.end()) - ms.begin();
  use(choices[best]);
  return {{best == 0 ? "CLBlast" : "CLBlast, tuned", run, [C] {
             return MatrixXd(from_matrix_gpu(*C).template cast<double>());
           }}};
}

std::vector<route> routes(const problem& p) {
  if (p.kind == task::multiply) return gemm<double>(p);
  if (p.kind == task::multiply_float) return gemm<float>(p);
  return {};
}

const bool entered = enter("clblast", routes);

}  // namespace
}  // namespace benchmark
#endif
