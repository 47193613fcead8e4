// What the benchmark and its peers agree on.
#ifndef TEST_BENCHMARK_CONTEST_HPP_
#define TEST_BENCHMARK_CONTEST_HPP_

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "stan/math/gpu/matrix/eigen.hpp"

namespace benchmark {

using Eigen::MatrixXd;

enum class task {
  multiply,            ///< op(A) op(B)
  multiply_float,      ///< A B in single precision
  multiply_transpose,  ///< op(A) op(A)^T; the lower triangle is checked
  cholesky,
  triangular_inverse,  ///< of A's lower triangle
  inverse_spd,
  inverse,
  lu,  ///< both factors, in one matrix
  cholesky_float,
  lu_float,
  inverse_float,
  triangular_solve,  ///< with A's lower triangle and the columns of B
  qr_r,              ///< R, in the upper triangle
  qr_q,              ///< the thin Q
  eigenvalues,
  eigenvectors,
  svd  ///< with both sets of vectors; V is checked
};

inline bool is_float(task kind) {
  return kind == task::multiply_float || kind == task::cholesky_float ||
         kind == task::lu_float || kind == task::inverse_float;
}

struct problem {
  task kind;
  const MatrixXd& A;
  const MatrixXd& B;
  bool transpose_a = false;
  bool transpose_b = false;
  /** If not 0, A and B are so many items side by side, and a solve is with L
   * L^T. */
  int count = 0;
};

/** One way to solve a problem. `run` waits, and leaves its input intact. */
struct route {
  std::string name;
  std::function<void()> run;
  std::function<MatrixXd()> result;
};

/** Gives a library's routes for a problem; none if it has no such function. */
using peer = std::function<std::vector<route>(const problem&)>;

/** The peers that were linked in, by name. */
inline std::map<std::string, peer>& peers() {
  static std::map<std::string, peer> all;
  return all;
}

inline bool enter(const std::string& name, const peer& routes) {
  return peers().emplace(name, routes).second;
}

/** The stride that our matrices have on a GPU, for peers to use too. */
inline int padded(Eigen::Index rows) {
  return static_cast<int>((rows + 15) / 16 * 16);
}

/** The OpenCL IDs of the device under test. */
int platform_id();
int device_id();

}  // namespace benchmark
#endif  // TEST_BENCHMARK_CONTEST_HPP_
