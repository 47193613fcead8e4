// Runs alone or under mpirun. CAP gives a cap in MiB, and DEVICES the number
// that each rank should find.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <exception>
#include <functional>
#include <iostream>
#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include <csignal>
#include <stan/math/gpu/distributed.hpp>

namespace {

namespace math = stan::math;
namespace cov = math::gpu::cov;
namespace distributed = math::distributed;
using Eigen::Index;
using Eigen::MatrixXd;
using math::matrix_gpu;
using tile = math::block_gpu<double>;

constexpr int tile_order = 128;
distributed::cluster* cluster = nullptr;
std::function<void(const std::string&, double)> on_progress;

int setting(const char* name, int otherwise) {
  return std::getenv(name) != nullptr ? std::stoi(std::getenv(name))
                                      : otherwise;
}

MatrixXd waves(Index rows, Index cols, double rate) {
  return MatrixXd::NullaryExpr(rows, cols, [&](Index i, Index j) {
    return std::sin(rate * static_cast<double>(i * (j + 1) + 1));
  });
}

/** min(i, j), counted from 1, whose factor is all ones. */
MatrixXd min_matrix(Index n) {
  return MatrixXd::NullaryExpr(n, n, [](Index i, Index j) {
    return static_cast<double>(std::min(i, j) + 1);
  });
}

distributed::llt factor(const MatrixXd& A) {
  return {*cluster, A.rows(), [&](tile part, Index row, Index col) {
            part = A.block(row, col, part.rows(), part.cols());
          }};
}

void expect_close(const MatrixXd& found, const MatrixXd& wanted) {
  ASSERT_EQ(std::pair(found.rows(), found.cols()),
            std::pair(wanted.rows(), wanted.cols()));
  EXPECT_LE((found - wanted).norm(), 1e-10 * wanted.norm());
}

template <typename Error, typename Call>
void expect_error(Call call, const std::string& part) {
  try {
    call();
    ADD_FAILURE() << "nothing was thrown for " << part;
  } catch (const Error& error) {
    EXPECT_NE(std::string(error.what()).find(part), std::string::npos)
        << error.what();
  }
  EXPECT_EQ(factor(min_matrix(200)).log_determinant(), 0) << "after " << part;
}

TEST(agrees, in_factors_and_solves) {
  EXPECT_EQ(cluster->devices(), setting("DEVICES", 1));
  for (const int n : {0, 50, 3 * tile_order, 601}) {
    const MatrixXd G = waves(n, 5, 0.7),
                   A = G * G.transpose() + MatrixXd::Identity(n, n);
    MatrixXd lower_half = A;
    lower_half.triangularView<Eigen::StrictlyUpper>().setConstant(NAN);
    const distributed::llt f = factor(lower_half);
    const math::llt_gpu one{matrix_gpu(A)};
    EXPECT_NEAR(f.log_determinant(), one.log_determinant(), 1e-10);
    const MatrixXd B = waves(n, n == 601 ? 1 : tile_order + 3, 1.3);
    expect_close(f.solve(B), from_matrix_gpu(one.solve(matrix_gpu(B))));
  }
}

TEST(agrees, in_gaussian_processes) {
  const auto k = cov::matern32(1.2, Eigen::Vector2d(0.5, 0.9));
  for (const int n : {0, 50, 601}) {
    const MatrixXd x = waves(n, 2, 0.7), y = waves(n, 1, 0.71),
                   x_new = waves(tile_order + 2, 2, 0.3);
    const matrix_gpu X(x), Y(y);
    const auto one = gp_log_marginal_gradient(k, X, Y, 0.3);
    const auto all =
        distributed::gp_log_marginal_gradient(*cluster, k, x, y, 0.3);
    EXPECT_NEAR(all.value, one.value, 1e-10 * std::abs(one.value));
    EXPECT_EQ(distributed::gp_log_marginal(*cluster, k, x, y, 0.3), all.value);
    expect_close(all.d_parameters, one.d_parameters);
    expect_close(all.d_y, from_matrix_gpu(one.d_y));
    const auto wanted = gp_predict(k, X, Y, 0.3, matrix_gpu(x_new));
    const auto found = distributed::gp_predict(*cluster, k, x, y, 0.3, x_new);
    expect_close(found.mean, from_matrix_gpu(wanted.mean));
    expect_close(found.variance, from_matrix_gpu(wanted.variance));
  }
}

TEST(fails, at_the_first_bad_pivot) {
  MatrixXd A = min_matrix(500);
  A(149, 149) -= 2;
  A(400, 400) = -1;
  expect_error<std::domain_error>(
      [&] { factor(A); },
      "A is not positive definite (pivot 150 of 500 is -1)");
  const MatrixXd x = MatrixXd::Zero(3, 1);
  expect_error<std::domain_error>(
      [&] { gp_log_marginal(*cluster, cov::constant(1), x, x, 0); },
      "(pivot 2 of 3");
  expect_error<std::domain_error>(
      [&] { gp_log_marginal(*cluster, cov::constant(1), x, x / 0.0, 1); },
      "y is not finite");
}

TEST(fails, with_what_a_tile_function_throws) {
  const auto fill = [](tile part, Index row, Index col) {
    if (row == 2 * tile_order && col == tile_order)
      throw std::out_of_range("no such station");
    if (row == col) part.diagonal() += 1;
  };
  expect_error<std::out_of_range>(
      [&] { distributed::llt(*cluster, 500, fill); }, "no such station");
}

TEST(fails, at_once_on_bad_arguments) {
  const auto never = [](const tile&, Index, Index) { ADD_FAILURE(); };
  expect_error<std::system_error>(
      [&] { distributed::llt(*cluster, 100'000'000, never); },
      "too large for the hosts");
  expect_error<std::invalid_argument>(
      [&] { distributed::llt(*cluster, -1, never); }, "negative");
  expect_error<std::invalid_argument>(
      [] { factor(min_matrix(2)).solve(min_matrix(3)); }, "must match");
  expect_error<std::invalid_argument>([] { distributed::cluster(); },
                                      "only one");
  if (cluster->size() == 1) return;
  const MatrixXd x = waves(5, 1, 1), mine = x * cluster->rank();
  expect_error<std::invalid_argument>(
      [&] { distributed::llt(*cluster, 9 + cluster->rank(), never); },
      "differ between the ranks");
  expect_error<std::invalid_argument>(
      [&] { gp_log_marginal(*cluster, cov::constant(1), x, mine, 1); },
      "differ between the ranks");
}

TEST(progress, rises_to_one_and_may_throw) {
  std::vector<double> reports;
  on_progress = [&](const std::string& stage, double done) {
    EXPECT_EQ(stage, "factor");
    reports.push_back(done);
  };
  factor(min_matrix(5 * tile_order));
  EXPECT_EQ(reports, (std::vector{0.2, 0.4, 0.6, 0.8, 1.0}));
  on_progress = [](const std::string&, double done) {
    if (done == 0.4 && cluster->rank() == 0) throw std::runtime_error("stop");
  };
  expect_error<std::runtime_error>([] { factor(min_matrix(5 * tile_order)); },
                                   "stop");
  on_progress = nullptr;
}

TEST(messages, of_the_user_stay_apart_from_the_clusters) {
  if (cluster->size() == 1) return;
  const int rank = cluster->rank(), size = cluster->size();
  // StarPU sends its own envelopes with the tag 42.
  int received = -1;
  MPI_Request sending = MPI_REQUEST_NULL;
  MPI_Isend(&rank, 1, MPI_INT, (rank + 1) % size, 42, MPI_COMM_WORLD, &sending);
  EXPECT_EQ(factor(min_matrix(3 * tile_order)).log_determinant(), 0);
  MPI_Recv(&received, 1, MPI_INT, MPI_ANY_SOURCE, 42, MPI_COMM_WORLD,
           MPI_STATUS_IGNORE);
  MPI_Wait(&sending, MPI_STATUS_IGNORE);
  EXPECT_EQ(received, (rank + size - 1) % size);
}

/** The last rank dies, or leaves, while the others work. */
void desert(const std::string& how) {
  const bool is_last = cluster->rank() == cluster->size() - 1;
  if (how == "leave" && is_last) return;
  distributed::llt(*cluster, 500, [&](const tile&, Index, Index) {
    if (is_last) std::raise(SIGKILL);
  });
}

}  // namespace

int main(int argc, char** argv) try {
  ::testing::InitGoogleTest(&argc, argv);
  distributed::options settings;
  settings.tile = setting("TILE", tile_order);
  settings.device_mebibytes = setting("CAP", 0);
  settings.progress = [](const char* stage, double done) {
    if (on_progress) on_progress(stage, done);
  };
  if (setting("RESTART", 0) != 0) distributed::cluster{settings};
  distributed::cluster only(settings);
  cluster = &only;
  if (argc == 1) return RUN_ALL_TESTS();
  desert(argv[1]);
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
