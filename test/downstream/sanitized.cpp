// The host code's main paths in eight threads, for the sanitizers.
#include <atomic>
#include <stdexcept>
#include <thread>
#include <vector>

#include <stan/math/gpu.hpp>

namespace math = stan::math;

bool works(int n) {
  const Eigen::MatrixXd ones =
      Eigen::MatrixXd::Ones(n, n).triangularView<Eigen::Lower>();
  math::matrix_gpu A = multiply_transpose(math::matrix_gpu(ones));
  bool right = from_matrix_gpu(cholesky_decompose(A)) == ones &&
               trace(inverse_spd(A)) == 2 * n - 1 && determinant(A) == 1;
  right = right && gp_log_marginal_gradient(math::gpu::cov::dot_prod(1),
                                            A.col(0), A.col(1), 2)
                           .value < 0;
  const math::matrix_gpu large(
      Eigen::MatrixXd::Ones(1001, 1100));  // a threaded transfer
  right = right && from_matrix_gpu(large).sum() == 1001 * 1100;
  A.block(0, 1, 1, 1) += 1;
  try {
    cholesky_decompose(A);
  } catch (const std::domain_error&) {
    return right;
  }
  return false;
}

/** Streams share one input, hand results on, and end with work queued. */
bool streams_work(const math::matrix_gpu& shared, math::matrix_gpu* result) {
  {
    const math::stream_gpu::scope use{math::stream_gpu()};
    *result = shared * shared;
    *result += shared;
  }
  const math::stream_gpu own;
  const math::stream_gpu adopted(
      cl::CommandQueue(math::opencl_context.context()));
  for (const math::stream_gpu& stream : {own, adopted, own}) {
    const math::stream_gpu::scope use(stream);
    math::map_gpu(result->buffer(), 20, 20, result->outer_stride()) += shared;
  }
  return trace(*result) == 100;
}

int main() {
  const math::matrix_gpu shared = math::identity(20);
  std::vector<math::matrix_gpu> results(8);
  std::atomic<int> failures{0};
  std::vector<std::thread> threads;
  threads.reserve(8);
  for (int t = 0; t < 8; ++t)
    threads.emplace_back([&, t] {
      failures += works(30 + t) && streams_work(shared, &results[t]) ? 0 : 1;
    });
  for (std::thread& thread : threads) thread.join();
  for (const math::matrix_gpu& result : results)
    failures += sum(result) == 100 ? 0 : 1;
  return failures;
}
