// Builds kernels twice in main, and with an argument in a global's destructor
// too. Each time it prints a result or an error.
#include <cstdio>
#include <system_error>

#include <stan/math/gpu.hpp>

namespace {

template <typename Function>
void report(Function f) {
  try {
    const stan::math::matrix_gpu A(Eigen::MatrixXd::Identity(5, 5));
    std::printf("the trace is %g\n", trace(f(A)));
  } catch (const std::system_error& error) {
    std::puts(error.what());
  }
}

struct late_user {
  bool wanted = false;
  ~late_user() {
    if (wanted) report([](const auto& A) { return inverse(A); });
  }
} global;

}  // namespace

int main(int argc, char** /*argv*/) {
  global.wanted = argc > 1;
  for (int turn = 0; turn < 2; ++turn)
    report([](const auto& A) { return cholesky_decompose(A); });
}
