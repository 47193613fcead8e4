#ifdef STAN_OPENCL

#include <cstdint>
#include <stdexcept>
#include <system_error>
#include <utility>
#include <vector>

#include "test/support/device.hpp"

namespace test {

PRECISION_SUITE(matrix);

TYPED_TEST(matrix, starts_as_zeros_with_padded_columns) {
  const math::basic_matrix_gpu<TypeParam> A(45, 6);
  EXPECT_SAME(A, MatrixXd::Zero(45, 6));
  EXPECT_EQ(A.size(), 270);
  EXPECT_GT(A.outer_stride(), 45);
  EXPECT_NE(A.buffer()(), nullptr);
  EXPECT_SAME(math::basic_matrix_gpu<TypeParam>(4, 0), MatrixXd(4, 0));
  EXPECT_EQ(math::basic_matrix_gpu<TypeParam>().buffer()(), nullptr);
}

TYPED_TEST(matrix, uploads_any_eigen_expression) {
  using device_matrix = math::basic_matrix_gpu<TypeParam>;
  using host = Eigen::Matrix<TypeParam, -1, -1>;
  const MatrixXd a = random(9, 14);
  host h;
  h = a.cast<TypeParam>();
  EXPECT_SAME(math::to_matrix_gpu(h), a);
  EXPECT_SAME(
      device_matrix(Eigen::Matrix<TypeParam, -1, -1, Eigen::RowMajor>(h)), a);
  EXPECT_SAME(device_matrix(h.transpose()), a.transpose());
  EXPECT_SAME(device_matrix(h.block(1, 2, 5, 7)), a.block(1, 2, 5, 7));
  EXPECT_SAME(device_matrix(h.row(3)), a.row(3));
  EXPECT_SAME(device_matrix(h.diagonal()), a.diagonal());
  EXPECT_SAME(device_matrix(h.reverse()), a.reverse());
  EXPECT_SAME(device_matrix(2 * h.array()), 2 * a);
  EXPECT_SAME(device_matrix(Eigen::Map<const host, 0, Eigen::Stride<9, 2>>(
                  h.data(), 1, 3)),
              a.block(0, 0, 1, 3));
  EXPECT_SAME(device_matrix(Eigen::Map<const host, 0, Eigen::OuterStride<>>(
                  h.data(), 9, 2, Eigen::OuterStride<>(0))),
              a.col(0).replicate(1, 2));
  EXPECT_SAME(device_matrix(std::vector<double>{1, 2, 3}),
              rows_of({{1}, {2}, {3}}));
  EXPECT_SAME(device_matrix(std::vector<int>{1, 2, 3, 4}, 2, 2),
              rows_of({{1, 3}, {2, 4}}));
}

/** Reaches each entry through a pointer, as Stan's `.val()` does. */
struct pointee {
  using result_type = double&;
  double& operator()(double* entry) const { return *entry; }
};

TEST(matrix_gpu, uploads_views_that_follow_pointers) {
  MatrixXd a = random(2, 1);
  Eigen::Matrix<double*, 2, 1> pointers(&a(1), &a(0));
  EXPECT_SAME(
      matrix_gpu(Eigen::CwiseUnaryView<pointee, decltype(pointers)>(pointers)),
      a.reverse());
}

TYPED_TEST(matrix, copies_between_blocks_of_either_side) {
  const MatrixXd a = random(20, 30);
  math::basic_matrix_gpu<TypeParam> A(20, 30);
  math::copy(A, a);
  MatrixXd back = MatrixXd::Zero(25, 35);
  math::copy(back.block(2, 3, 19, 28), A.block(1, 2, 19, 28));
  EXPECT_EQ(back.block(2, 3, 19, 28), a.block(1, 2, 19, 28));
  EXPECT_EQ(back.row(0).norm() + back.col(0).norm(), 0);
  Eigen::Matrix<TypeParam, -1, -1, Eigen::RowMajor> row_major(20, 30);
  math::copy(row_major, A);
  EXPECT_EQ(row_major.template cast<double>(), a);
  math::copy(A.diagonal(), a.col(0));
  math::copy(A.row(0), A.row(19));
  EXPECT_SAME(A.diagonal().block(1, 0, 19, 1), a.col(0).tail(19));
  EXPECT_SAME(A.row(0), down(A).row(19));
  EXPECT_ERROR(std::invalid_argument, math::copy(back, A),
               "copy: the destination is 25 x 35 and the source is 20 x 30");
}

TEST(matrix_gpu, large_transfers_arrive_whole) {
  for (const auto& [rows, cols] :
       {std::pair{1031, 1100}, {700001, 2}, {3, 400000}}) {
    MatrixXd a = random(rows, cols);
    const MatrixXd original = a;
    const matrix_gpu A(a);
    a.setConstant(not_a_number);  // the source is free at once
    EXPECT_SAME(A, original);
    EXPECT_SAME(A.block(1, 1, rows - 1, cols - 1),
                original.block(1, 1, rows - 1, cols - 1));
  }
}

TYPED_TEST(matrix, has_value_semantics) {
  const MatrixXd a = random(90, 90);
  auto A = up<TypeParam>(a);
  auto B = up<TypeParam>(eye(2));
  B = A;
  const auto C = A;
  A *= 2;
  EXPECT_SAME(B, a);
  EXPECT_SAME(C, a);
  cl_mem buffer = A.buffer()();
  const auto moved = std::move(A);
  EXPECT_EQ(moved.buffer()(), buffer);
  const auto view = B.block(1, 1, 3, 3);
  B = math::basic_matrix_gpu<TypeParam>();
  EXPECT_SAME(view, a.block(1, 1, 3, 3));
}

TYPED_TEST(matrix, overlap_gives_the_right_answer) {
  auto X = up<TypeParam>(rows_of({{1, 2}, {3, 4}}));
  X = X * X;
  EXPECT_SAME(X, rows_of({{7, 10}, {15, 22}}));
  X *= X;
  EXPECT_SAME(X, rows_of({{199, 290}, {435, 634}}));
  MatrixXd a = random_integers(40, 70);
  auto A = up<TypeParam>(a);
  A = transpose(A);
  EXPECT_SAME(A, a.transpose());
  A = A.transpose();
  A.block(1, 1, 39, 69) = A.block(0, 0, 39, 69);
  a.block(1, 1, 39, 69) = a.block(0, 0, 39, 69).eval();
  A.block(0, 0, 40, 40) += A.block(0, 0, 40, 40).transpose();
  a.leftCols(40) += a.leftCols(40).transpose().eval();
  A.sub_block(A, 0, 0, 2, 3, 30, 50);
  a.block(2, 3, 30, 50) = a.block(0, 0, 30, 50).eval();
  EXPECT_SAME(A, a);
}

TYPED_TEST(matrix, zeroes_and_mirrors_triangles) {
  const MatrixXd a = random(37, 37);
  auto A = up<TypeParam>(poisoned(a));
  A.template triangular_transpose<math::TriangularMapGPU::LowerToUpper>();
  EXPECT_SAME(A, MatrixXd(a.selfadjointView<Eigen::Lower>()));
  A = up<TypeParam>(a);
  A.template zeros<Lower>();
  EXPECT_SAME(A, upper(a));
  A.template triangular_transpose<math::TriangularMapGPU::UpperToLower>();
  A.template zeros<Upper>();
  EXPECT_SAME(A, upper(a).transpose());
  A.zeros();
  EXPECT_SAME(A, MatrixXd::Zero(37, 37));
}

TEST(matrix_gpu, refuses_bad_sizes) {
  matrix_gpu A(3, 4);
  const std::int64_t huge = std::int64_t{1} << 32;
  EXPECT_ERROR(std::invalid_argument, matrix_gpu(-1, 2),
               "the size -1 x 2 is negative");
  EXPECT_ERROR(std::invalid_argument, matrix_gpu(std::vector<double>(5), 2, 2),
               "5 entries");
  EXPECT_ERROR(
      std::invalid_argument, A.block(2, 0, 2, 1),
      "block: a 2 x 1 block at (2, 0) is out of range in a 3 x 4 matrix");
  EXPECT_ERROR(std::invalid_argument, A.block(1, 0, INT64_MAX, 1),
               "out of range");
  EXPECT_ERROR(std::invalid_argument, A.row(3), "row: ");
  EXPECT_ERROR(std::invalid_argument, A.col(-1), "col: ");
  EXPECT_ERROR(std::invalid_argument, A.sub_block(A, 0, 0, 1, 1, 3, 3),
               "sub_block: ");
  EXPECT_ERROR(std::invalid_argument, A.row(0) = A.col(0), "1 x 4");
  EXPECT_ERROR(std::invalid_argument, A.triangular_transpose(),
               "must be square");
  EXPECT_ERROR(std::system_error, matrix_gpu(huge, huge),
               "4294967296 x 4294967296");
  EXPECT_ERROR(std::system_error, matrix_gpu(huge, 0) * matrix_gpu(0, huge),
               "multiply: a 4294967296 x");
}

}  // namespace test

#endif  // STAN_OPENCL
