#ifdef STAN_OPENCL

#include <array>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "test/support/device.hpp"

namespace test {

PRECISION_SUITE(triangular);

template <typename T>
void expect_all_solves(const MatrixXd& l, int count) {
  constexpr double u = roundoff<T>;
  const MatrixXd b = random(l.rows(), count);
  const MatrixXd lt = l.transpose();
  const auto B = inset<T>(b);
  const std::array<math::view_gpu<T>, 3> layouts = {
      up<T>(poisoned(l)), inset<T>(poisoned(l)), by_rows<T>(poisoned(l))};
  for (const auto& L : layouts) {
    EXPECT_LT(solve_ratio(l, down(mdivide_left_tri_low(L, B)), b, u), 30);
    EXPECT_LT(
        solve_ratio(lt, down(math::mdivide_left_tri<Upper>(L.transpose(), B)),
                    b, u),
        30);
    EXPECT_LT(solve_ratio(
                  lt, down(mdivide_right_tri_low(B.transpose(), L)).transpose(),
                  b, u),
              30);
    EXPECT_LT(solve_ratio(l,
                          down(math::mdivide_right_tri<Upper>(B.transpose(),
                                                              L.transpose()))
                              .transpose(),
                          b, u),
              30);
  }
}

TYPED_TEST(triangular, solves_and_inverts_at_every_edge) {
  for (const int n : edge_sizes()) {
    SCOPED_TRACE(n);
    const MatrixXd l = random_lower(n);
    for (const int count : {1, 2, 67}) expect_all_solves<TypeParam>(l, count);
    const MatrixXd X =
        down(lower_triangular_inverse(inset<TypeParam>(poisoned(l))));
    EXPECT_LT(inverse_ratio(l, X, roundoff<TypeParam>), 30);
    EXPECT_EQ(X, lower(X));
  }
}

/** That each equation of a symmetric solve holds to the rounding of its terms.
 */
template <typename T>
void expect_symmetric_solve(const MatrixXd& l, const math::view_gpu<T>& L) {
  const MatrixXd b = random(l.rows(), l.rows());
  const auto X = inset<T>(poisoned(b));
  trsm_symmetric(detail::current_stream(), detail::view_of(L).lower(),
                 detail::view_of(X));
  const MatrixXd x = down(X);
  EXPECT_EQ(x, x.transpose());
  const MatrixXd residual = lower(times(x, l) - b).cwiseAbs();
  const MatrixXd terms = times(x.cwiseAbs(), l.cwiseAbs());
  EXPECT_TRUE((residual.array() <= 32 * roundoff<T> * terms.array()).all());
}

TYPED_TEST(triangular, solves_for_a_symmetric_matrix_at_every_edge) {
  for (const int n : edge_sizes()) {
    SCOPED_TRACE(n);
    const MatrixXd l = rounded<TypeParam>(random_lower(n));
    expect_symmetric_solve<TypeParam>(l, inset<TypeParam>(poisoned(l)));
    expect_symmetric_solve<TypeParam>(l, by_rows<TypeParam>(poisoned(l)));
  }
}

TEST(triangular_solve, is_accurate_on_ill_conditioned_factors) {
  const auto check = [] {
    for (const double scale : {1e-145, 1.0, 1e145}) {
      const MatrixXd l =
          eigen_cholesky(nearly_singular_covariance(600, 1e-11)) * scale;
      for (const int count : {1, 70}) expect_all_solves<double>(l, count);
      expect_symmetric_solve<double>(l, up(l));
    }
  };
  check();
  if (!on_dataflow_path()) return;  // it has recursed already
  const auto usual = nvidia_shapes();
  nvidia_shapes().low_latency_tiles = 0;
  check();
  nvidia_shapes().trsm_order = 640;  // so that 600 right-hand sides are many
  nvidia_shapes().wide_trsm_order = 256;
  const MatrixXd l = eigen_cholesky(nearly_singular_covariance(600, 1e-11));
  EXPECT_LT(solve_ratio(l, down(mdivide_left_tri_low(up(l), up(eye(600)))),
                        eye(600), roundoff<double>),
            30);
  nvidia_shapes().trsm_order = 128;
  nvidia_shapes().trsv_order = 256;
  check();
  nvidia_shapes() = usual;
}

TYPED_TEST(triangular, refuses_bad_triangles) {
  const auto B = up<TypeParam>(MatrixXd::Zero(100, 3));
  for (const auto& [i, j, value, why] :
       {std::tuple{
            70, 70, 0.0,
            "singular, with a zero on the diagonal (pivot 71 of 100 is 0)"},
        {99, 99, infinity, "not finite"},
        {90, 3, not_a_number, "not finite"},
        {90, 80, infinity, "not finite"}}) {
    MatrixXd l = random_lower(100);
    l(i, j) = value;
    const auto L = up<TypeParam>(l);
    EXPECT_ERROR(std::domain_error, lower_triangular_inverse(L), why);
    EXPECT_ERROR(std::domain_error, mdivide_left_tri_low(L, B), why);
    EXPECT_ERROR(std::domain_error, mdivide_left_tri_low(L, B.col(0)), why);
    EXPECT_ERROR(std::domain_error, mdivide_right_tri_low(B.transpose(), L),
                 why);
  }
  EXPECT_ERROR(std::invalid_argument, mdivide_left_tri_low(B, B),
               "mdivide_left_tri_low: A is 100 x 3, but must be square");
  EXPECT_ERROR(std::invalid_argument,
               mdivide_right_tri_low(B, up<TypeParam>(eye(100))),
               "the columns of B must match the rows of A");
}

TYPED_TEST(triangular, takes_empty_shapes) {
  using matrix = math::basic_matrix_gpu<TypeParam>;
  EXPECT_SAME(lower_triangular_inverse(matrix()), MatrixXd());
  EXPECT_SAME(chol2inv(matrix()), MatrixXd());
  EXPECT_SAME(mdivide_left_tri_low(matrix(), matrix(0, 3)), MatrixXd(0, 3));
  EXPECT_SAME(mdivide_left_tri_low(up<TypeParam>(L3()), matrix(3, 0)),
              MatrixXd(3, 0));
}

TYPED_TEST(triangular, one_vector_shows_a_fault_anywhere) {
  for (const int n : {1, 33, 300}) {
    const auto b = up<TypeParam>(MatrixXd::Zero(n, 1));
    for (const auto& [i, j] :
         {std::pair{0, 0}, {n / 2, n / 2}, {n - 1, n - 1}, {n / 2, 0}}) {
      for (const double fault :
           {infinity, not_a_number, i == j ? 0 : -infinity}) {
        MatrixXd a = eye(n);
        a(i, j) = fault;
        const auto A = up<TypeParam>(a);
        EXPECT_THROW(mdivide_left_tri_low(A, b), std::domain_error);
        EXPECT_THROW(math::mdivide_left_tri<Upper>(A.transpose(), b),
                     std::domain_error);
      }
    }
  }
}

TYPED_TEST(triangular, one_column_of_many_shows_a_fault_anywhere) {
  constexpr int n = 70;
  const auto B = up<TypeParam>(MatrixXd::Zero(n, n));
  for (const auto& [i, j] : {std::pair{1, 0},
                             {n - 1, 0},
                             {n - 1, n - 2},
                             {40, 33},
                             {n - 1, n - 1}}) {
    for (const double fault : {infinity, not_a_number}) {
      MatrixXd l = eye(n);
      l(i, j) = fault;
      const auto L = up<TypeParam>(l);
      const auto U = L.transpose();
      const char* why = "not finite";
      EXPECT_ERROR(std::domain_error, mdivide_left_tri_low(L, B), why);
      EXPECT_ERROR(std::domain_error, mdivide_right_tri_low(B, L), why);
      EXPECT_ERROR(std::domain_error, math::mdivide_left_tri<Upper>(U, B), why);
      EXPECT_ERROR(std::domain_error, math::mdivide_right_tri<Upper>(B, U),
                   why);
      EXPECT_ERROR(std::domain_error, lower_triangular_inverse(L), why);
      EXPECT_ERROR(std::domain_error, chol2inv(L), why);
      EXPECT_ERROR(std::domain_error, cholesky_decompose_adjoint(L, B), why);
      EXPECT_ERROR(std::domain_error, math::llt_gpu<TypeParam>::from_factor(L),
                   why);
    }
  }
}

}  // namespace test

#endif  // STAN_OPENCL
