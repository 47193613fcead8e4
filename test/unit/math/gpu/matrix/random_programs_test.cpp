// Seeded property tests: random programs that write through views, against
// Eigen.
#ifdef STAN_OPENCL

#include <algorithm>
#include <utility>
#include <vector>

#include "test/support/device.hpp"

namespace test {

PRECISION_SUITE(random_programs);

using host_view = Eigen::Map<MatrixXd, 0, Eigen::Stride<-1, -1>>;

/** A few square matrices of small integers, on both sides. */
template <typename T>
class machine {
 public:
  explicit machine(int order) : order_(order) {
    for (int k = 0; k < 3; ++k) {
      host_.push_back(random_integers(order, order));
      device_.push_back(up<T>(host_.back()));
    }
  }

  /** One random statement. Its operands often overlap. */
  void step() {
    const int m = random_int(0, 5) == 0 ? 1 : random_int(0, order_);
    const int n =
        random_int(0, 2) == 0 ? std::min(m, 1) : random_int(0, order_);
    const int k = random_int(0, order_);
    auto [C, c] = place(m, n);
    const auto [A, a] = operand(m, n);
    const auto [B, b] = operand(m, n);
    const auto [P, p] = operand(m, k);
    const auto [Q, q] = operand(k, n);
    const auto both = [](auto& on_device, const auto& value, auto& on_host,
                         const MatrixXd& wanted) {
      on_device = value;
      on_host = wanted;
    };
    switch (random_int(0, 9)) {
      case 0:
        both(C, A, c, a);
        break;
      case 1:
        C += A;
        c += a;
        break;
      case 2:
        C -= A;
        C *= -2;
        c = 2 * (a - c);
        break;
      case 3:
        both(C, P * Q, c, times(p, q));
        break;
      case 4:
        both(C, elt_multiply(A, B) - 3, c, a.cwiseProduct(b).array() - 3);
        break;
      case 5:
        both(C, add_diag(A, sum(B)), c, a + b.sum() * MatrixXd::Identity(m, n));
        break;
      case 6:
        both(C, diag_pre_multiply(rowwise_sum(P), A), c,
             times(p, MatrixXd::Ones(k, 1)).col(0).asDiagonal() * a);
        break;
      case 7:
        multiply_adjoint(A, Q.transpose(), P, C, nullptr);
        c += times(p, q);
        break;
      case 8:
        both(C, b, c, b);
        break;
      default:
        C.template zeros<Upper>();
        c = lower(c);
    }
    expect_agreement();
  }

 private:
  /** A writable view of a random matrix: a block, a transposed one, or part of
   * a diagonal. */
  std::pair<math::block_gpu<T>, host_view> place(int m, int n) {
    const int k = random_int(0, 2);
    const int kind = random_int(0, n == 1 ? 2 : 1);
    const int i = random_int(0, order_ - (kind == 1 ? n : m));
    const int j = random_int(0, order_ - (kind == 0 ? n : m));
    double* first = host_[k].data() + (m * n == 0 ? 0 : i + j * order_);
    if (kind == 0)
      return {device_[k].block(i, j, m, n),
              host_view(first, m, n, {order_, 1})};
    if (kind == 1)
      return {device_[k].block(i, j, n, m).transpose(),
              host_view(first, m, n, {1, order_})};
    return {device_[k].block(i, j, m, m).diagonal(),
            host_view(first, m, 1, {1, order_ + 1})};
  }

  std::pair<math::view_gpu<T>, MatrixXd> operand(int m, int n) {
    const auto [A, a] = place(m, n);
    const int part = random_int(0, 4);
    if (part == 0) return {A.template triangular<Lower>(), lower(a)};
    if (part == 1) return {A.template triangular<Upper>(), upper(a)};
    return {A, a};
  }

  /** Also brings the entries back to a size at which float is exact. */
  void expect_agreement() {
    for (int k = 0; k < 3; ++k) {
      EXPECT_SAME(device_[k], host_[k]);
      host_[k] = host_[k].unaryExpr([](double x) { return std::fmod(x, 9); });
      math::copy(device_[k], host_[k]);
    }
  }

  int order_;
  std::vector<MatrixXd> host_;
  std::vector<math::basic_matrix_gpu<T>> device_;
};

TYPED_TEST(random_programs, agree_with_eigen) {
  for (int program = 0; program < 20 && !this->HasFailure(); ++program) {
    seed(program);
    machine<TypeParam> both(random_int(1, 80));
    for (int line = 0; line < 25; ++line) {
      SCOPED_TRACE(::testing::Message()
                   << "seed " << program << ", line " << line);
      both.step();
    }
  }
}

}  // namespace test

#endif  // STAN_OPENCL
