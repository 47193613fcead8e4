// This library and Stan Math with its OpenCL backend, in one program. Every
// name that both have is called through stan::math.
#if __has_include(<stan/math.hpp>)

// clang-format off
#ifdef OURS_FIRST
#include "stan/math/gpu.hpp"
#include <stan/math.hpp>  // NOLINT(build/include_order)
#else
#include <stan/math.hpp>  // NOLINT
#include "stan/math/gpu.hpp"  // NOLINT(build/include)
#endif
#include <stan/math/mix.hpp>  // NOLINT
#include <vector>  // NOLINT
#include "stan/math/gpu/cmdstan.hpp"
// clang-format on

namespace math = stan::math;

/** Of a matrix, a view or a formula, with entries from 0 to 1. */
template <typename M>
double call_entrywise_names(const M& x) {
  double total = math::sum(x) + math::mean(x) + math::min(x) + math::max(x) +
                 math::log_sum_exp(x) + math::norm1(x) + math::norm2(x) +
                 math::dot_self(x);
  for (const math::matrix_gpu& result : std::vector<math::matrix_gpu>{
           math::abs(x),
           math::inv(x),
           math::inv_sqrt(x),
           math::expm1(x),
           math::log1p(x),
           math::log1m(x),
           math::sin(x),
           math::cos(x),
           math::tanh(x),
           math::erf(x),
           math::erfc(x),
           math::Phi(x),
           math::inv_Phi(x),
           math::lgamma(x),
           math::digamma(x),
           math::logit(x),
           math::inv_logit(x),
           math::log_inv_logit(x),
           math::log1p_exp(x),
           math::floor(x),
           math::ceil(x),
           math::is_nan(x),
           math::exp(x),
           math::log(x),
           math::sqrt(x),
           math::square(x),
           math::pow(x, 2),
           math::pow(2.0, x),
           math::pow(x, x),
           math::fmin(x, 0.5),
           math::fmax(x, x),
           math::select(x, x, 1),
           math::inv_square(x),
           math::cbrt(x),
           math::round(x),
           math::trunc(x),
           math::step(x),
           math::is_inf(x),
           math::exp2(x),
           math::log2(x),
           math::log10(x),
           math::inv_cloglog(x),
           math::log1m_exp(math::log(x)),
           math::log1m_inv_logit(x),
           math::tan(x),
           math::asin(x),
           math::acos(x),
           math::atan(x),
           math::sinh(x),
           math::cosh(x),
           math::asinh(x),
           math::acosh(math::exp(x)),
           math::atanh(x),
           math::tgamma(x),
           math::trigamma(x),
           math::gpu::hypot(1, x),
           math::gpu::atan2(1, x),
           math::gpu::lmultiply(1, x),
           math::gpu::log_sum_exp(1, x),
           math::gpu::log_diff_exp(1, x),
           math::gpu::lbeta(1, x),
           math::gpu::lchoose(1, x),
           math::gpu::gamma_p(1, x),
           math::gpu::gamma_q(1, x),
           math::gpu::owens_t(1, x),
           math::gpu::bessel_first_kind(1, x),
           math::gpu::bessel_second_kind(1, x),
           math::gpu::modified_bessel_first_kind(1, x),
           math::gpu::modified_bessel_second_kind(1, x),
           math::gpu::log_modified_bessel_first_kind(1, x),
           math::rowwise_sum(x),
           math::colwise_sum(x),
           math::rowwise_max(x),
           math::rowwise_min(x),
           math::colwise_max(x),
           math::colwise_min(x),
           math::rows_dot_self(x),
           math::columns_dot_self(x),
           math::rows_dot_product(x, x),
           math::columns_dot_product(x, x)}) {
    total += math::sum(result);
  }
  return total;
}

template <typename M>
double call_model_names(const M& S, const M& v) {
  using namespace stan::math;  // NOLINT(build/namespaces)
  rng_gpu rng(1);
  const matrix_gpu y = (v.array() > 0.2 && !(-v.array() == 1)) * 2 / 2 + 1 - 1;
  return normal_id_glm_lpdf(y, S, 0, v, 1.0) +
         bernoulli_logit_glm_lpmf(y, S, v, v) +
         poisson_log_glm_lpmf(y, S, 0.5, v) +
         neg_binomial_2_log_glm_lpmf(y, S, 0, v, v) + trace_quad_form(S, v) +
         sum(quad_form_diag(S, v)) + sum(append_row(S, S)) +
         sum(append_col(S, v)) + sum(rep_matrix(v, 2, 2)) +
         sum(rep_matrix(v, 3)) + sum(uniform_rng(2, 2, rng)) +
         sum(std_normal_rng(2, 2, rng)) +
         sum(multi_normal_cholesky_rng(v, S, 2, rng));
}

template <typename M>
double call_shared_names(const M& S, const M& v) {
  constexpr auto lower = math::TriangularViewGPU::Lower;
  math::check_square("f", "S", S);
  math::check_symmetric("f", "S", S);
  math::check_nan("f", "S", S);
  math::check_diagonal_zeros("f", "S", S);
  math::check_matching_dims("f", "S", S, "S", S);
  double total =
      math::sum(S) + math::trace(S) + math::dot_self(v) +
      math::dot_product(v, v) + math::determinant(S) +
      math::log_determinant(S) + math::log_determinant_spd(S) +
      math::multi_normal_lpdf(v, v, S) +
      math::multi_normal_lpdf(v.col(0), v.transpose().transpose(),
                              S.transpose()) +
      math::multi_normal_lpdf(v.transpose(), v.transpose(), S.transpose()) +
      math::multi_normal_cholesky_lpdf(v, v, S) +
      math::multi_student_t_lpdf(v, 4.0, v, S) +
      math::multi_student_t_cholesky_lpdf(v, 4.0, v, S) +
      math::multi_gp_lpdf(S, S, S.diagonal()) +
      math::multi_gp_cholesky_lpdf(S, S, S.diagonal()) +
      math::matrix_normal_prec_lpdf(S, S, S, S) +
      math::wishart_lpdf(S, 9.0, S) + math::inv_wishart_lpdf(S, 9.0, S) +
      math::laplace_marginal([](const auto& f) { return -exp(f); }, S);
  for (const math::matrix_gpu& result :
       {math::add(S, S),
        math::add(S, 1.0),
        math::subtract(S, S),
        math::multiply(S, S),
        math::multiply(2.0, S),
        math::divide(S, 2.0),
        math::elt_multiply(S, S),
        math::elt_divide(S, S),
        math::exp(S),
        math::log(S),
        math::sqrt(S),
        math::square(S),
        math::add_diag(S, 1.0),
        math::transpose(S),
        math::diag_matrix(v),
        math::rowwise_sum(S),
        math::colwise_sum(S),
        math::tcrossprod(S),
        math::crossprod(S),
        math::multiply_transpose(S),
        math::quad_form(S, S),
        math::diag_pre_multiply(v, S),
        math::diag_post_multiply(S, v),
        math::cholesky_decompose(S),
        math::chol2inv(S),
        math::inverse(S),
        math::qr_thin_Q(S),
        math::qr_thin_R(S),
        math::eigenvalues_sym(S),
        math::eigenvectors_sym(S),
        std::get<0>(math::eigendecompose_sym(S)),
        math::singular_values(S),
        math::svd_U(S),
        math::svd_V(S),
        math::generalized_inverse(S),
        math::inverse_spd(S),
        math::inverse_spd(S.transpose()),
        math::mdivide_left(S, S),
        math::mdivide_right(S, S),
        math::mdivide_left_spd(S, S),
        math::mdivide_left_tri_low(S, S),
        math::mdivide_right_tri_low(S, S),
        math::mdivide_left_tri<lower>(S, S),
        math::mdivide_right_tri<lower>(S, S),
        S * S + S - S / 2.0}) {
    total += math::sum(result);
  }
  return total;
}

/** Factors one of Stan's matrices in its own buffer, and lets Stan read the
 * factor. */
bool factors_in_stans_buffer(const Eigen::MatrixXd& s) {
  const math::matrix_cl<double> theirs(s);
  theirs.wait_for_read_write_events();
  // Stan's own queue is out of order wherever the device allows that.
  const math::stream_gpu stream(cl::CommandQueue(
      math::opencl_context.context(), math::opencl_context.device()[0]));
  const math::stream_gpu::scope use(stream);
  const auto uploaded = math::gpu::opencl_context.counters().bytes_to_device;
  math::block_gpu<double> A =
      math::map_gpu<double>(theirs.buffer(), theirs.rows(), theirs.cols());
  A = math::cholesky_decompose(A);
  stream.finish();
  return A.buffer()() == theirs.buffer()() &&
         math::gpu::opencl_context.counters().bytes_to_device == uploaded &&
         math::from_matrix_cl(theirs).isApprox(math::cholesky_decompose(s));
}

/** Forward-mode derivatives of the functions for Stan programs are Stan's own.
 */
bool keeps_tangents() {
  const std::vector<double> x = {0, 1, 2.5};
  const Eigen::VectorXd y = Eigen::Vector3d(0.5, -1, 2);
  const auto density = [&](const auto& rho) {
    return gpu_gp_exp_quad_lpdf<false>(y, x, 1.0, rho, 0.1, nullptr);
  };
  const math::var rho = 1.5;
  density(rho).grad();
  return std::abs(density(math::fvar<double>(1.5, 1)).d_ / rho.adj() - 1) <
             1e-10 &&
         std::abs(density(math::fvar<math::var>(1.5, 1)).d_.val() / rho.adj() -
                  1) < 1e-10;
}

/** Stan has these names too. */
bool batches_agree(const math::matrix_gpu& S, const math::matrix_gpu& v) {
  const math::batch_gpu<double> A(S, 1), y(v, 1);
  double total = 0;
  for (const auto& result :
       {math::add(A, S), math::subtract(S, A), math::multiply(A, A),
        math::transpose(A), math::crossprod(A), math::tcrossprod(A),
        math::cholesky_decompose(A), math::inverse(A), math::inverse_spd(A),
        math::mdivide_left(A, y), math::mdivide_left_spd(S, y),
        math::mdivide_left_tri_low(A, v), 2 * A * A - A + A})
    total += math::sum(result.matrix());
  return std::isfinite(total) &&
         std::abs(math::log_determinant(A)(0) -
                  math::log_determinant_spd(A)(0)) < 1e-12 &&
         std::abs(math::multi_normal_lpdf(y, v, A)(0) -
                  math::multi_normal_lpdf(v, v, S)) < 1e-12;
}

/** The device gives the gradient, and the host the tangent. */
bool vecchia_agrees_with_the_host() {
  const std::vector<double> x = {0, 1, 2.5, 0.2, 3.1, 1.7};
  const Eigen::VectorXd y = Eigen::VectorXd::LinSpaced(6, -1, 2);
  const auto density = [&](const auto& rho) {
    return gpu_gp_vecchia_exp_quad_lpdf<false>(y, x, 1.0, rho, 0.1, 2, nullptr);
  };
  const math::var rho = 1.5;
  math::set_zero_all_adjoints();
  density(rho).grad();
  return std::abs(density(math::fvar<double>(1.5, 1)).d_ / rho.adj() - 1) <
         1e-10;
}

int main() {
  Eigen::MatrixXd s(2, 2);
  s << 4, 2, 2, 10;
  const math::matrix_gpu S(s);
  const math::matrix_gpu v(s.col(0));
  const math::matrix_gpu P = S / 16;
  const math::matrix_gpu p = v / 16;
  const bool same =
      call_shared_names(S, v) == call_shared_names(S.transpose(), v.col(0)) &&
      std::abs(call_entrywise_names(P) - call_entrywise_names(P.array())) <
          1e-12 &&
      std::abs(call_entrywise_names(P) - call_entrywise_names(P.transpose())) <
          1e-12 &&
      call_model_names(P, p) == call_model_names(P.block(0, 0, 2, 2), p.col(0));
  const Eigen::MatrixXd ours =
      math::from_matrix_gpu(math::cholesky_decompose(S));
  const Eigen::MatrixXd stans = math::from_matrix_cl(
      math::cholesky_decompose(math::matrix_cl<double>(s)));
  const bool two_contexts =
      math::opencl_context.context()() != math::gpu::opencl_context.context()();
  return keeps_tangents() && vecchia_agrees_with_the_host() &&
                 batches_agree(S, v) && factors_in_stans_buffer(s) && same &&
                 two_contexts && ours.isApprox(stans) &&
                 ours.isApprox(math::cholesky_decompose(s))
             ? 0
             : 1;
}
#endif
