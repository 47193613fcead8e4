// Fails each OpenCL call of each family of functions in turn.
#ifdef STAN_OPENCL

#include <cstddef>
#include <cstdio>
#include <functional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "test/support/device.hpp"

namespace test {

void fail_call(int number, int code = CL_INVALID_OPERATION) {
  driver().faults_made = 0;
  driver().fault_code = code;
  driver().calls_until_fault = number;
}

/** Stops failing, and tells whether a call was failed. */
bool fault_was_made() {
  driver().calls_until_fault = -1;
  return driver().faults_made > 0;
}

/** Gives the number of faults survived. */
int fail_each_call(const std::string& name,
                   const std::function<matrix_gpu()>& call) {
  SCOPED_TRACE(name);
  const MatrixXd wanted = down(call());
  const int objects = driver().live_objects;
  const std::size_t bytes = opencl_context.memory().in_use;
  for (int number = 0; !::testing::Test::HasFailure(); ++number) {
    fail_call(number);
    const auto thrown = throws<std::system_error>(call, name + ": cl");
    if (!fault_was_made()) return number;
    EXPECT_TRUE(thrown) << "call " << number;
    EXPECT_EQ(driver().live_objects, objects);
    EXPECT_EQ(opencl_context.memory().in_use, bytes);
    EXPECT_SAME(call(), wanted);
  }
  return 0;
}

TEST(faults, while_starting_leave_nothing_behind) {
  in_child_process([] {
    int survived = 0;
    for (bool started = false; !started; ++survived) {
      fail_call(survived);
      try {
        opencl_context.select_device(0, 0);
        started = true;
      } catch (const std::system_error& error) {
        EXPECT_EQ(error.code().value(), CL_INVALID_OPERATION);
        EXPECT_EQ(driver().live_objects, 0);
      }
    }
    fault_was_made();
    EXPECT_GT(survived, 20);
    EXPECT_SAME(cholesky_decompose(up(S3())), L3());
  });
}

TEST(faults, while_building_are_not_remembered) {
  in_child_process([] {
    const matrix_gpu A = up(S3());
    const int objects = driver().live_objects;
    for (const char* call : {"clCreateProgramWithSource", "clBuildProgram",
                             "clCreateKernel", "clGetKernelWorkGroupInfo"}) {
      driver().fault_only_in = call;
      fail_call(0);
      EXPECT_ERROR(std::system_error, transpose(A), call);
      EXPECT_EQ(driver().live_objects, objects);
    }
    EXPECT_SAME(transpose(A), S3());
  });
}

TEST(faults, a_damaged_cache_of_kernels_says_what_to_do) {
  in_child_process([] {
    opencl_context.queue();
    driver().fault_only_in = "clCreateKernel";
    driver().fault_code = CL_INVALID_KERNEL_NAME;
    driver().calls_until_fault = 0;
    EXPECT_ERROR(std::system_error, math::identity(2),
                 "delete it (PoCL's is POCL_CACHE_DIR");
  });
}

TEST(faults, in_any_call_are_survived) {
  const MatrixXd s = random_spd(35);
  matrix_gpu S(s);
  const auto v = S.col(0);
  const cov::function k = cov::exp_quad(1, 2);
  const math::batch_gpu<double> items(S, 1);
  const math::vecchia_gpu points(s.col(0), 2);
  const auto scalar = [](double value) {
    driver().calls_until_fault = -1;
    return up(eye(1) * value);
  };
  const std::vector<std::pair<std::string, std::function<matrix_gpu()>>>
      families = {
          {"matrix_gpu", [&] { return matrix_gpu(s); }},
          {"from_matrix_gpu",
           [&] { return scalar(from_matrix_gpu(S.transpose()).sum()); }},
          {"add", [&] { return S + S; }},
          {"sum", [&] { return scalar(sum(S)); }},
          {"transpose", [&] { return transpose(S); }},
          {"check_symmetric",
           [&] {
             math::check_symmetric("check_symmetric", "S", S);
             return matrix_gpu();
           }},
          {"multiply", [&] { return S * S; }},
          {"quad_form", [&] { return quad_form(S, v); }},
          {"cholesky_decompose", [&] { return cholesky_decompose(S); }},
          {"inverse_spd", [&] { return inverse_spd(S); }},
          {"mdivide_left_tri_low", [&] { return mdivide_left_tri_low(S, v); }},
          {"qr_thin_Q", [&] { return qr_thin_Q(S); }},
          {"least_squares", [&] { return least_squares(S, S); }},
          {"eigenvalues_sym", [&] { return eigenvalues_sym(S); }},
          {"inverse", [&] { return inverse(S); }},
          {"determinant", [&] { return scalar(determinant(S)); }},
          {"llt_gpu",
           [&] {
             math::llt_gpu{S};
             return matrix_gpu();
           }},
          {"cholesky_decompose_adjoint",
           [&] { return cholesky_decompose_adjoint(S, S); }},
          {"gp_log_marginal_gradient",
           [&] { return gp_log_marginal_gradient(k, v, v, 1).d_y; }},
          {"gp_predict", [&] { return gp_predict(k, v, v, 1, v).variance; }},
          {"log_determinant_spd", [&] { return log_determinant_spd(items); }},
          {"gp_predict", [&] { return gp_predict(k, points, v, 1, v).mean; }},
          {"inv_logit", [&] { return inv_logit(S); }},
          {"log_sum_exp", [&] { return scalar(log_sum_exp(S.array() + 1)); }},
          {"gather_rows",
           [&] {
             return gather_rows(S, {1, 0});
           }},
          {"weighted_crossprod", [&] { return weighted_crossprod(S, v); }},
          {"normal_id_glm_lpdf_gradient",
           [&] { return normal_id_glm_lpdf_gradient(v, S, 0, v, 1).d_beta; }},
          {"gp_gpu",
           [&] { return scalar(math::gp_gpu(k, v, v, 1).log_marginal()); }},
          {"laplace_marginal",
           [&] {
             return scalar(math::laplace_marginal(
                 [&](const auto& f) { return -square(f - v); }, S));
           }},
          {"wishart_lpdf", [&] { return scalar(wishart_lpdf(S, 40, S)); }},
          {"covariance_points_adjoint",
           [&] { return covariance_points_adjoint(k, v, S); }},
          {"multi_normal_lpdf_gradient",
           [&] { return multi_normal_lpdf_gradient(v, S.col(1), S).d_Sigma; }}};
  int survived = 0;
  for (const auto& [name, call] : families) {
    const int count = fail_each_call(name, call);
    EXPECT_GT(count, 0) << name;
    survived += count;
    EXPECT_SAME(S, s);
  }
  std::printf("%d faults survived\n", survived);
}

TEST(faults, in_an_assignment_leave_the_target_as_it_was) {
  matrix_gpu A = up(S3());
  const matrix_gpu B = up(L3());
  for (const auto& assign : std::vector<std::function<void()>>{
           [&] { A = B; }, [&] { A += A.transpose(); }, [&] { A *= B; }}) {
    assign();  // a fault in building a kernel may only bring on another
    int number = 0;
    for (;; ++number) {
      A = up(S3());
      fail_call(number);
      const auto thrown =
          throws<std::system_error>(assign, "CL_INVALID_OPERATION");
      if (!fault_was_made()) break;
      ASSERT_TRUE(thrown);
      EXPECT_SAME(A, S3());
    }
    EXPECT_GT(number, 3) << "too few calls were failed";
    EXPECT_NE(down(A), S3());
  }
}

TEST(faults, in_a_large_transfer_reach_the_caller) {
  const MatrixXd a = random(1024, 2048);
  matrix_gpu A(1024, 2048);
  from_matrix_gpu(A);  // makes any staging memory
  int number = 0;
  for (;; ++number) {
    fail_call(number);
    const auto thrown = throws<std::system_error>(
        [&] { math::copy(A, a); }, "failed: CL_INVALID_OPERATION");
    if (!fault_was_made()) break;
    ASSERT_TRUE(thrown);
    A.zeros();
  }
  EXPECT_GE(number, 1) << "too few calls were failed";
  EXPECT_SAME(A, a);
}

/** The parameter is the code with which a driver says so. */
using out_of_memory = ::testing::TestWithParam<int>;
INSTANTIATE_TEST_SUITE_P(each_code, out_of_memory,
                         ::testing::Values(CL_MEM_OBJECT_ALLOCATION_FAILURE,
                                           CL_OUT_OF_RESOURCES));

TEST_P(out_of_memory, at_first_use_empties_the_pool_and_tries_again) {
  const matrix_gpu A = up(S3());
  opencl_context.set_pool_limit(1 << 24);
  for (const char* call : {"clCreateBuffer", "clEnqueueNDRangeKernel",
                           "clEnqueueFillBuffer", "clEnqueueReadBuffer"}) {
    opencl_context.release_memory();
    EXPECT_EQ(matrix_gpu(500, 500).rows(), 500);  // leaves a block in the pool
    driver().fault_only_in = call;
    fail_call(0, GetParam());
    EXPECT_SAME(cholesky_decompose(A), L3());
    EXPECT_TRUE(fault_was_made());
    EXPECT_LT(opencl_context.memory().pooled, 500U * 500U);

    opencl_context.release_memory();
    driver().faults_in_a_row = 2;
    fail_call(0, GetParam());
    EXPECT_ERROR(std::system_error, cholesky_decompose(A),
                 std::string("is out of memory in ") + call);
    EXPECT_SAME(cholesky_decompose(A), L3());
  }
  driver().fault_only_in.clear();
}

}  // namespace test

#endif  // STAN_OPENCL
