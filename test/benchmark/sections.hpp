// The parts of the benchmark. Each prints rows of one table.
#ifndef TEST_BENCHMARK_SECTIONS_HPP_
#define TEST_BENCHMARK_SECTIONS_HPP_

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "stan/math/gpu.hpp"
#include "test/benchmark/contest.hpp"
#include "test/benchmark/timing.hpp"

namespace benchmark {

using sizes = std::vector<int>;

void versus_peer(const std::string& name, const sizes& orders);
/** Against cuSOLVER. A size above 100,000 is the height of a QR of 100 columns.
 */
void decompositions(const sizes& orders);
void tridiagonal(const sizes& orders);
void lu_float_and_thin(const sizes& orders);
void batches(const sizes& orders);
void vecchia(int n);
void gaussian_process(const sizes& orders);
void latent_gp(const sizes& orders);
void laplace(const sizes& orders);
void laplace_memory(int n);
void matern(int n);
void formula_gradient(int n);
void multilevel(int n);
void formulas(int n);
void regression(int n);
void bandwidth(int n);
void transfers();
void streams(int n);
void versus_baseline(const sizes& orders);
void offload_crossovers();
void memory(int n);
void prediction_memory(int n, int points);
void profile(int n);
/** These two need a card with products from bytes. */
void int8_products(const sizes& orders);
void modelled_cards(const sizes& orders);

/** One row: our time, the peer's, and our speed over the peer's. */
inline void report(const std::string& what, std::int64_t n, double ours,
                   const std::string& against, double theirs) {
  std::printf("| %-26s | %7d | %9.4f | %-22s | %9.4f | %6.2f |\n", what.c_str(),
              static_cast<int>(n), ours, against.c_str(), theirs,
              theirs / ours);
  std::fflush(stdout);
}

inline void verify(bool right, const std::string& what) {
  if (!right) throw std::runtime_error(what + " gave a wrong result");
}

/** Uniform on (-1, 1). Zeros would flatter a card that is limited by power. */
inline MatrixXd random_matrix(Eigen::Index rows, Eigen::Index cols) {
  static std::uint64_t state = 1;
  MatrixXd A(rows, cols);
  for (Eigen::Index e = 0; e < A.size(); ++e) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    A(e) = static_cast<double>(state >> 11) * 0x1p-52 - 1;
  }
  return A;
}

/** Symmetric, with eigenvalues from about 0.4 sqrt(n) to 3.6 sqrt(n). */
inline stan::math::matrix_gpu positive_definite(
    const stan::math::matrix_gpu& A) {
  return add_diag(A + A.transpose(), 2 * std::sqrt(A.rows()) + 2);
}

/** `call`, then a wait for the device. */
template <typename Call>
std::function<void()> finished(Call call) {
  return [call] {
    call();
    stan::math::opencl_context.finish();
  };
}

/** The driver's own copy of a whole matrix. */
inline std::function<void()> buffer_copy(const stan::math::matrix_gpu& from,
                                         const stan::math::matrix_gpu& to) {
  return finished([&from, &to] {
    stan::math::opencl_context.queue().enqueueCopyBuffer(
        from.buffer(), to.buffer(), 0, 0, sizeof(double) * from.size());
  });
}

}  // namespace benchmark
#endif  // TEST_BENCHMARK_SECTIONS_HPP_
