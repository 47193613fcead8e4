// Finds the size from which each offload function is faster on the device,
// transfers included.
#include <cstdint>
#include <functional>
#include <vector>

#include "test/benchmark/sections.hpp"

namespace benchmark {

void offload_crossovers() {
  namespace offload = stan::math::offload;
  using offload::function;
  MatrixXd S;
  MatrixXd result;
  const auto find = [&](const char* name, function f,
                        const std::function<void()>& call) {
    const std::int64_t usual = offload::threshold(f);
    const auto with_threshold = [&](std::int64_t size) {
      return [&, size] {
        offload::set_threshold(f, size);
        call();
      };
    };
    for (const int n : {32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024}) {
      S = from_matrix_gpu(
          positive_definite(stan::math::matrix_gpu(random_matrix(n, n))));
      const std::vector<double> ms =
          race({with_threshold(0), with_threshold(n + 1)}, 5);
      if (ms[0] < ms[1] || n == 1024) {
        report(name, n, ms[0], "offload on the host", ms[1]);
        break;
      }
    }
    offload::set_threshold(f, usual);
  };
  find("offload::multiply", function::multiply,
       [&] { result = offload::multiply(S, S); });
  find("offload::cholesky_decompose", function::cholesky_decompose,
       [&] { result = offload::cholesky_decompose(S); });
  find("offload::inverse", function::inverse,
       [&] { result = offload::inverse(S); });
  find("offload::inverse_spd", function::inverse_spd,
       [&] { result = offload::inverse_spd(S); });
  find("offload::mdivide_left", function::mdivide_left,
       [&] { result = offload::mdivide_left(S, S.col(0)); });
  find("offload::mdivide_left_spd", function::mdivide_left_spd,
       [&] { result = offload::mdivide_left_spd(S, S.col(0)); });
  find("offload::mdivide_left_tri_low", function::mdivide_left_tri_low,
       [&] { result = offload::mdivide_left_tri_low(S, S); });

  // What the checks cost a small problem, in batches of a thousand calls.
  for (const int n : {8, 32, 96}) {
    S = from_matrix_gpu(
        positive_definite(stan::math::matrix_gpu(random_matrix(n, n))));
    const std::vector<double> ms =
        race({[&] {
                for (int i = 0; i < 1000; ++i)
                  result = offload::cholesky_decompose(S);
              },
              [&] {
                for (int i = 0; i < 1000; ++i)
                  result = MatrixXd(S.llt().matrixL());
              }});
    report("1000 small Choleskys", n, ms[0], "Eigen LLT", ms[1]);
  }
}

}  // namespace benchmark
