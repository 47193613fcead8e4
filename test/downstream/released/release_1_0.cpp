// Uses every public name of release 1.0.0 (commit 8ac0961), as a program of
// that time would. It must build and pass unchanged with every later release:
// never edit it.
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <system_error>
#include <type_traits>
#include <utility>
#include <vector>

#include <stan/math/gpu.hpp>
#include <stan/math/gpu/cmdstan.hpp>
#include <stan/math/gpu/matrix_gpu.hpp>
#include <stan/math/gpu/offload.hpp>
#include <stan/math/gpu/opencl_context.hpp>
#include <stan/math/prim/arr/err/check_opencl.hpp>
#include <stan/math/prim/scal/err/system_error.hpp>

#if !defined(STAN_MATH_GPU) || STAN_MATH_GPU_VERSION < 10000 ||           \
    STAN_MATH_GPU_VERSION_MAJOR < 1 || STAN_MATH_GPU_VERSION_MINOR < 0 || \
    STAN_MATH_GPU_VERSION_PATCH < 0
#error "the macros have changed"
#endif

namespace {

namespace math = stan::math;
namespace cov = stan::math::gpu::cov;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr auto lower = math::TriangularViewGPU::Lower;
constexpr auto upper = math::TriangularViewGPU::Upper;
constexpr auto entire = math::TriangularViewGPU::Entire;

int failures = 0;

void expect(bool holds, int line) {
  if (!holds) std::printf("line %d fails\n", line);
  failures += holds ? 0 : 1;
}

bool agree(double a, double b) {
  return std::abs(a - b) <= 1e-4 * (1 + std::abs(b));
}

bool agree(const MatrixXd& A, const MatrixXd& B) {
  return A.rows() == B.rows() && A.cols() == B.cols() &&
         (A - B).norm() <= 1e-4 * (1 + B.norm());
}

template <typename T>
bool agree(const math::view_gpu<T>& A, const MatrixXd& B) {
  const Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic> host =
      math::from_matrix_gpu(A);
  return agree(MatrixXd(host.template cast<double>()), B);
}

template <typename Error, typename Call>
bool throws(Call call) {
  try {
    call();
  } catch (const Error&) {
    return true;
  }
  return false;
}

#define EXPECT(...) expect(__VA_ARGS__, __LINE__)
#define AGREE(...) expect(agree(__VA_ARGS__), __LINE__)

struct fixtures {
  MatrixXd l = (MatrixXd(3, 3) << 2, 0, 0, 1, 3, 0, -1, 2, 4).finished();
  MatrixXd s = l * l.transpose();
  MatrixXd w = s.inverse();
  MatrixXd m = l.inverse();
  MatrixXd one = MatrixXd::Identity(3, 3);
  VectorXd v = VectorXd::LinSpaced(3, 1, 3);
};

void use_context() {
  using math::opencl_context;
  static_assert(std::is_same_v<decltype(opencl_context),
                               math::gpu::opencl_context_handle>);
  cl::Context& context = opencl_context.context();
  cl::CommandQueue& queue = opencl_context.queue();
  const std::vector<cl::Device> devices = opencl_context.device();
  const std::vector<cl::Platform> platforms = opencl_context.platform();
  EXPECT(queue.getInfo<CL_QUEUE_CONTEXT>()() == context() &&
         devices.size() == platforms.size());
  EXPECT(opencl_context.description().find("kernel path") != std::string::npos);
  EXPECT(!opencl_context.capabilities().empty() &&
         opencl_context.max_workgroup_size() > 0);
  EXPECT(&math::opencl_context_base::getInstance() ==
         &math::gpu::opencl_context_base::getInstance());
  EXPECT(
      throws<std::system_error>([] { opencl_context.select_device(99, 0); }));

  const std::string source =
      "__kernel void seven(__global float* x, long at) { x[at] = 7; }";
  opencl_context.register_kernels({"seven"}, source);
  opencl_context.register_kernels(std::vector<std::string>{"seven"}, source);
  cl::Kernel kernel = opencl_context.get_kernel("seven");
  const math::matrix_gpu_f x(2, 2);
  const cl::Buffer& buffer = x.buffer();
  kernel.setArg(0, buffer);
  kernel.setArg(1, cl_long{x.outer_stride()});
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(1));
  opencl_context.finish();
  EXPECT(math::from_matrix_gpu(x)(0, 1) == 7);

  opencl_context.set_pool_limit(1 << 20);
  opencl_context.release_memory();
  const math::memory_usage usage = opencl_context.memory();
  EXPECT(usage.in_use > 0 && usage.pooled == 0 && usage.peak == usage.in_use &&
         usage.pool_limit == 1 << 20);
  for (const math::kernel_time& k : opencl_context.profile())
    EXPECT(!k.name.empty() && k.launches > 0 && k.milliseconds >= 0);
  EXPECT(throws<std::system_error>(
      [] { math::system_error("f", "x", -5, "failed"); }));
  EXPECT(throws<std::system_error>(
      [] { math::check_opencl_error("f", cl::Error(-5, "call")); }));
}

template <typename T>
void use_types(const fixtures& h) {
  using matrix = math::basic_matrix_gpu<T>;
  static_assert(std::is_same_v<typename matrix::value_type, T>);
  EXPECT(matrix().size() == 0 && matrix(2, 3).rows() == 2 &&
         matrix(2, 3).cols() == 3);
  AGREE(matrix(std::vector<double>{1, 2, 3}), h.v);
  AGREE(matrix(std::vector<int>{1, 2, 3}, 1, 3), h.v.transpose());
  AGREE(math::to_matrix_gpu(h.s.cast<T>()), h.s);
  AGREE(math::to_matrix_gpu(std::vector<T>{1, 2, 3}), h.v);

  matrix A(h.s);
  const math::view_gpu<T> view = A;
  AGREE(view.block(1, 0, 2, 2), h.s.block(1, 0, 2, 2));
  AGREE(view.row(1).transpose(), h.s.col(1));
  AGREE(view.col(2), h.s.col(2));
  AGREE(view.diagonal(), h.s.diagonal());
  AGREE(view.template triangular<entire>(), h.s);
  matrix B = view.template triangular<lower>();
  matrix C = B;
  C = std::move(B);
  C.template triangular_transpose<math::TriangularMapGPU::LowerToUpper>();
  AGREE(C, h.s);
  C.template zeros<lower>();
  C.template triangular_transpose<math::TriangularMapGPU::UpperToLower>();
  C.template zeros<upper>();
  AGREE(C, h.s.triangularView<Eigen::Lower>());
  C.zeros();
  C.sub_block(A, 0, 0, 0, 0, 3, 3);
  math::block_gpu<T> all = C.block(0, 0, 3, 3).transpose();
  all = h.l;
  all += A;
  all -= A;
  all += 2;
  all -= 2;
  all *= 4;
  all /= 4;
  all *= matrix(h.one);
  C.row(0) = C.row(0);
  C.col(0) *= matrix(MatrixXd::Ones(1, 1));
  C.diagonal() = matrix(h.l.diagonal());
  C *= matrix(h.one);
  AGREE(C, h.l.transpose());
  MatrixXd back(3, 3);
  math::copy(C, h.l);
  math::copy(A, C);
  math::copy(back, A);
  AGREE(back, h.l);
}

template <typename T>
void use_functions(const fixtures& h) {
  using matrix = math::basic_matrix_gpu<T>;
  const matrix S(h.s);
  const matrix L(h.l);
  const matrix v(h.v);
  const Eigen::ArrayXd a = h.v;
  AGREE(math::add(S, L) + math::add(S, 1) + math::add(-1, S), 3 * h.s + h.l);
  AGREE(math::subtract(S, L) - math::subtract(S, 1) - math::subtract(1, S),
        h.s - h.l);
  AGREE(math::multiply(S, 2) + math::multiply(2, S) + math::divide(S, 2),
        4.5 * h.s);
  AGREE(-(1 + v + 1) - (1 - v - 1) + 2 * v * 2 / 4, (a - 2).matrix());
  AGREE(math::elt_divide(math::elt_multiply(v, v), v), h.v);
  AGREE(math::elt_divide(2, math::elt_divide(v, 2)), (4 / a).matrix());
  AGREE(math::log(math::exp(math::sqrt(math::square(v)))), h.v);
  AGREE(math::add_diag(math::add_diag(S, v), 1),
        h.s + h.one + MatrixXd(h.v.asDiagonal()));
  AGREE(math::diagonal_multiply(math::identity<T>(3), 2), 2 * h.one);
  AGREE(math::diag_matrix(v), h.v.asDiagonal());
  AGREE(math::transpose(math::copy_triangular<lower>(L)), h.l.transpose());
  AGREE(math::sum(S) + math::trace(S) + math::dot_self(v) +
            math::dot_product(v, v),
        108);
  AGREE(math::rowwise_sum(L), h.l.rowwise().sum());
  AGREE(math::colwise_sum(L), h.l.colwise().sum());
  AGREE(math::multiply(S, L) - S * L + math::multiply_transpose(L) +
            math::tcrossprod(L),
        2 * h.s);
  AGREE(math::crossprod(L), h.l.transpose() * h.l);
  AGREE(math::quad_form(S, L), h.l.transpose() * h.s * h.l);
  AGREE(math::diag_pre_multiply(v, math::diag_post_multiply(S, v)),
        h.v.asDiagonal() * h.s * h.v.asDiagonal());

  AGREE(math::cholesky_decompose(S), h.l);
  AGREE(math::chol2inv(L) + math::inverse_spd(S) + math::inverse(S), 3 * h.w);
  AGREE(math::mdivide_left_spd(S, v) + math::mdivide_left(S, v), 2 * h.w * h.v);
  AGREE(math::mdivide_right(L, S), h.l * h.w);
  AGREE(math::lower_triangular_inverse(L) + math::mdivide_left_tri_low(L),
        2 * h.m);
  AGREE(math::mdivide_left_tri_low(L, S) + math::mdivide_left_tri<lower>(L, S),
        2 * h.l.transpose());
  AGREE(math::mdivide_right_tri_low(S, L), h.s * h.m);
  AGREE(math::mdivide_right_tri<upper>(S, L.transpose()), h.l);
  AGREE(math::determinant(S), 576);
  AGREE(math::log_determinant(S) + math::log_determinant_spd(S),
        2 * std::log(576));

  const math::llt_gpu f(S);
  const math::lu_gpu<T> g(S);
  EXPECT(f.rows() == 3 && f.cols() == 3 && g.rows() == 3 && g.cols() == 3);
  AGREE(f.matrixL() * f.matrixU(), h.s);
  AGREE(g.matrixL() * g.matrixU(), g.permutationP() * h.s);
  AGREE(g.matrixLU().row(0), h.s.row(0));
  AGREE(f.solve(v) + g.solve(v) + g.solve_transposed(v), 3 * h.w * h.v);
  AGREE(f.inverse() + g.inverse(), 2 * h.w);
  AGREE(f.log_determinant() + g.log_determinant(),
        2 * std::log(g.determinant()));

  math::check_square("f", "S", S);
  math::check_symmetric("f", "S", S);
  math::check_nan("f", "S", S);
  math::check_diagonal_zeros("f", "S", S);
  math::check_matching_dims("f", "S", S, "L", L);
  EXPECT(throws<std::domain_error>([&] { math::cholesky_decompose(-S); }));
  EXPECT(throws<std::invalid_argument>([&] { math::multiply(v, v); }));
}

template <typename T>
void use_adjoints(const fixtures& h) {
  using matrix = math::basic_matrix_gpu<T>;
  using both = std::pair<matrix, matrix>;
  const matrix S(h.s);
  const matrix L(h.l);
  const matrix W(h.w);
  const matrix one(h.one);
  const math::llt_gpu<T> f(S);
  const math::lu_gpu<T> g(S);
  const both product = math::multiply_adjoint(S, L, one);
  AGREE(product.first + product.second, h.l.transpose() + h.s);
  AGREE(math::multiply_transpose_adjoint(L, one), 2 * h.l);
  AGREE(math::cholesky_decompose_adjoint(L, L), 0.5 * h.one);
  AGREE(math::inverse_adjoint(W, S) + math::inverse_spd_adjoint(W, S),
        -2 * h.w);
  AGREE(math::lower_triangular_inverse_adjoint(one, L), -h.l);
  AGREE(math::chol2inv_adjoint(one, one, one), -2 * h.one);
  AGREE(math::log_determinant_adjoint(S) + math::log_determinant_adjoint(g, 2) +
            math::log_determinant_spd_adjoint(S, 3) +
            math::log_determinant_spd_adjoint(f),
        7 * h.w);
  for (const both& p :
       {math::mdivide_left_adjoint(S, one, S),
        math::mdivide_left_adjoint(g, one, S),
        math::mdivide_left_spd_adjoint(S, one, S),
        math::mdivide_left_spd_adjoint(f, one, S),
        math::mdivide_left_tri_low_adjoint(L, one, L.transpose()),
        math::mdivide_left_tri_adjoint<upper>(L.transpose(), one, L)}) {
    AGREE(p.second - p.first, 2 * h.one);
  }
  for (const both& p :
       {math::mdivide_right_adjoint(S, one, S),
        math::mdivide_right_tri_low_adjoint(L, one, L.transpose()),
        math::mdivide_right_tri_adjoint<upper>(L.transpose(), one, L)}) {
    AGREE(p.first - p.second, 2 * h.one);
  }
}

template <typename T>
void use_statistics(const fixtures& h) {
  using matrix = math::basic_matrix_gpu<T>;
  const matrix x(h.v);
  const cov::length_scale rho = VectorXd::Ones(1);
  const cov::function k =
      cov::exp_quad(1, rho) * cov::exponential(1, 2) + cov::matern32(1, 1) +
      cov::matern52(1, 1) * cov::periodic(1, 1, 5) + cov::dot_prod(1);
  const VectorXd parameters = k.parameters();
  const matrix Sigma = math::add_diag(math::covariance(k, x), 1);
  const matrix zero(3, 1);
  const math::gp_gradient<T> g = math::gp_log_marginal_gradient(k, x, x, 1);
  const math::multi_normal_gradient<T> n =
      math::multi_normal_lpdf_gradient(x, zero, Sigma);
  EXPECT(parameters.size() == 12 && g.d_parameters.size() == 13);
  AGREE(g.value, math::gp_log_marginal(k, x, x, 1));
  AGREE(g.value, n.value);
  AGREE(g.value, math::multi_normal_lpdf(x, zero, Sigma));
  AGREE(g.value, math::multi_normal_cholesky_lpdf(
                     x, zero, math::cholesky_decompose(Sigma)));
  AGREE(g.d_parameters(12), 2 * math::trace(n.d_Sigma));
  AGREE(g.d_y + n.d_y + 2 * n.d_mu, MatrixXd::Zero(3, 1));
  const math::gp_prediction<T> p = math::gp_predict(k, x, x, 1, x);
  AGREE(p.mean - math::covariance(k, x, x) * n.d_mu, MatrixXd::Zero(3, 1));
  AGREE(p.variance + math::inverse_spd(Sigma).diagonal(), MatrixXd::Ones(3, 1));
}

void use_offload(const fixtures& h) {
  namespace offload = math::offload;
  using offload::function;
  for (const std::int64_t size : {0, 100}) {
    offload::set_threshold(size);
    for (const function f :
         {function::multiply, function::cholesky_decompose, function::inverse,
          function::inverse_spd, function::mdivide_left,
          function::mdivide_left_spd, function::mdivide_left_tri_low}) {
      offload::set_threshold(f, offload::threshold(f));
      EXPECT(offload::uses_device(f, 3) == (size == 0) &&
             offload::uses_device(f, 3, 3, 3) == (size == 0));
    }
    AGREE(offload::multiply(h.l, h.l.transpose()), h.s);
    AGREE(offload::cholesky_decompose(h.s), h.l);
    AGREE(offload::inverse(h.s) + offload::inverse_spd(h.s), 2 * h.w);
    AGREE(offload::mdivide_left(h.s, h.v) + offload::mdivide_left_spd(h.s, h.v),
          2 * h.w * h.v);
    AGREE(offload::mdivide_left_tri_low(h.l, h.v), h.m * h.v);
  }
}

template <typename T>
void use_precision(const fixtures& h) {
  use_types<T>(h);
  use_functions<T>(h);
  use_adjoints<T>(h);
  use_statistics<T>(h);
}

}  // namespace

int main() try {
  static_assert(
      std::is_same_v<math::matrix_gpu, math::basic_matrix_gpu<double>>);
  const fixtures h;
  use_context();
  use_precision<double>(h);
  use_precision<float>(h);
  use_offload(h);
  AGREE(math::identity(3), h.one);
  return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  std::puts(error.what());
  return EXIT_FAILURE;
}
