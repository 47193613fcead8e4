// Uses the names that release 1.1.0 (commit 2aad617) added to the manual. With
// every later release it must print what release_1_1.cpp.txt has, but for
// rounding: never edit either. -DWITH_STARPU adds distributed.hpp.
#include <cmath>
#include <cstdio>
#include <new>
#include <sstream>
#include <tuple>
#include <utility>
#include <vector>

#include <stan/math/gpu.hpp>
#ifdef WITH_STARPU
#include <stan/math/gpu/distributed.hpp>
#endif

namespace {

namespace math = stan::math;
namespace cov = stan::math::gpu::cov;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using math::matrix_gpu;

MatrixXd waves(int rows, int cols, double start) {
  MatrixXd A(rows, cols);
  for (int k = 0; k < A.size(); ++k) A(k) = std::sin(start + 0.7 * k * k);
  return A;
}

/** One number that depends on every entry, and on its place. */
double digest(double x) { return x; }
template <typename Derived>
double digest(const Eigen::MatrixBase<Derived>& A) {
  const MatrixXd all = A.template cast<double>();
  return (all.array() * (2 + waves(static_cast<int>(all.rows()),
                                   static_cast<int>(all.cols()), 1)
                                 .array()))
      .sum();
}
template <typename T>
double digest(const math::view_gpu<T>& A) {
  return digest(from_matrix_gpu(A));
}
double digest(const math::array_gpu<double>& f) { return digest(f.matrix()); }
double digest(const math::batch_gpu<double>& A) { return digest(A.matrix()); }
template <typename A, typename B>
double digest(const std::pair<A, B>& both) {
  return digest(both.first) + 3 * digest(both.second);
}

template <typename... Results>
void show(const char* name, const Results&... results) {
  std::printf("%s:", name);
  (std::printf(" %.12g", digest(results)), ...);
  std::printf("\n");
}

MatrixXd definite(int n, double start) {
  const MatrixXd A = waves(n, n, start);
  return A * A.transpose() + MatrixXd::Identity(n, n);
}

void formulas() {
  matrix_gpu A(waves(4, 3, 0));
  const matrix_gpu B(waves(4, 3, 1)), v(waves(4, 1, 2));
  const auto x = A.array();
  const auto p = inv_logit(B.array());
  show("operators", 2 * x + p / 3 - x * p, x < p, x >= 0 && !(p > 0.5),
       x == x || x != p, select(x > 0, x, p));
  show("powers", abs(x), sqrt(p), square(x), inv(p), inv_sqrt(p), pow(p, x),
       exp(x), expm1(x));
  show("logarithms", log(p), log1p(p), log1m(p), logit(p), log_inv_logit(x),
       log1p_exp(x), lgamma(p), digamma(p));
  show("others", sin(x), cos(x), tanh(x), erf(x), erfc(x), Phi(x), inv_Phi(p),
       fmin(x, p), fmax(x, 0), floor(3 * x), ceil(3 * x), is_nan(log(x)),
       exp(A));
  show("reductions", sum(x), mean(x), min(x), max(A), log_sum_exp(x), norm1(x),
       norm2(x), dot_self(x));
  show("by rows", rowwise_sum(x), rowwise_mean(x), rowwise_min(x),
       rowwise_max(x), rowwise_log_sum_exp(x), rows_dot_product(x, p),
       rows_dot_self(x));
  show("by columns", colwise_sum(x), colwise_mean(x), colwise_min(x),
       colwise_max(x), colwise_log_sum_exp(x), columns_dot_product(x, p),
       columns_dot_self(x));
  math::array_gpu<double> total = A.array();
  for (int k = 0; k < 3; ++k) total = total * p + 1;
  show("a named formula", total, A);
  A.array() += p;
  A.array() *= 2;
  A.col(0) = select(A.col(0).array() > 1, A.col(0).array(), 0);
  show("assignment", A, A(1, 2), v.head(2), v.tail(2), v.segment(1, 2),
       A.cast<float>().cast<double>() * 0.0);

  const matrix_gpu S(definite(4, 0));
  show("products", weighted_crossprod(B, v), quad_form(S, B),
       trace_quad_form(S, B), quad_form_diag(S, v), tcrossprod(B), crossprod(B),
       diag_pre_multiply(v, B), diag_post_multiply(S, v));
  show("rearranging", rep_matrix(v, 3), rep_matrix(v.transpose(), 2, 4),
       append_row(B, B), append_col(B, v), gather_rows(B, {3, 0, 3}));
  math::llt_gpu f(S);
  show("factors", f.rcond(), math::lu_gpu(S).rcond(),
       f.rank_update(v, 1).matrixL(),
       math::llt_gpu<double>(-S, std::nothrow).info());
  std::ostringstream text;
  text << math::identity(2);
  show("printing", text.str() == "1 0\n0 1");
}

void regressions() {
  const matrix_gpu X(waves(9, 2, 0)), beta(waves(2, 1, 1)), y(waves(9, 1, 2));
  const matrix_gpu bits = y.array() > 0, counts = floor(3 + 3 * y.array()),
                   each = exp(y);
  show("densities", normal_id_glm_lpdf(y, X, 0.5, beta, each),
       bernoulli_logit_glm_lpmf(bits, X, y, beta),
       poisson_log_glm_lpmf(counts, X, 0.5, beta),
       neg_binomial_2_log_glm_lpmf(counts, X, 0.5, beta, 2.0));
  const auto n = normal_id_glm_lpdf_gradient(y, X, 0.5, beta, 2.0);
  const auto b = bernoulli_logit_glm_lpmf_gradient(bits, X, y, beta);
  const auto p = poisson_log_glm_lpmf_gradient(counts, X, 0.5, beta);
  const auto q =
      neg_binomial_2_log_glm_lpmf_gradient(counts, X, 0.5, beta, each);
  show("gradients", n.value, n.d_alpha, n.d_beta, n.d_sigma, b.d_alpha,
       b.d_beta, p.d_alpha, p.d_beta, q.d_beta, q.d_phi);
  math::rng_gpu rng(7);
  show("uniform", uniform_rng(3, 2, rng));
  show("normal", std_normal_rng(3, 2, rng));
  show("vectors",
       multi_normal_cholesky_rng(
           beta, cholesky_decompose(matrix_gpu(definite(2, 0))), 3, rng));
  show("floats", math::uniform_rng<float>(2, 2, rng));
}

void decompositions() {
  const MatrixXd a = waves(5, 3, 0), s = definite(3, 1);
  const matrix_gpu A(a), S(s), B(waves(5, 2, 2)), G(waves(3, 3, 3)),
      H(waves(5, 3, 4)), g(waves(3, 1, 5));
  const math::qr_gpu qr(A);
  const matrix_gpu X = least_squares(A, B);
  show("qr", qr.matrixQ(), qr.matrixR(), qr.solve(B), qr.apply_Q(G),
       qr.apply_Qt(B).block(0, 0, 3, 2), qr_thin_Q(A), qr_thin_R(A), X);
  show("qr adjoints", qr_thin_Q_adjoint(qr, H), qr_thin_R_adjoint(A, G),
       qr_thin_adjoint(qr, H, G), least_squares_adjoint(qr, B, X, X));
  const math::eigen_sym_gpu e(S);
  const auto [vectors, values] = eigendecompose_sym(S);
  show("eigen", e.eigenvalues(), e.eigenvectors(), eigenvalues_sym(S),
       eigenvectors_sym(S), vectors, values);
  show("eigen adjoints", eigenvalues_sym_adjoint(e, g),
       eigenvectors_sym_adjoint(e, G), eigendecompose_sym_adjoint(e, G, g));
  const math::svd_gpu f(A);
  show("svd", f.singular_values(), f.matrixU(), f.matrixV(), f.rank(),
       f.solve(B), f.inverse(), singular_values(A), svd_U(A), svd_V(A),
       generalized_inverse(append_col(A, A)));
  show("svd adjoints", singular_values_adjoint(f, g), svd_U_adjoint(f, H),
       svd_V_adjoint(f, G), svd_adjoint(f, H, g, G));
  const math::pivoted_llt_gpu p(tcrossprod(A), 1e-9, 4);
  show("pivoted", p.rank(), p.matrixL(), p.permutationP().indices());

  namespace offload = math::offload;
  offload::allow_host_fallback(true);
  offload::set_threshold(offload::function::svd_U, 2);
  show("offload", offload::qr_thin_Q(a), offload::qr_thin_R(a),
       offload::least_squares(a, a), offload::eigenvalues_sym(s),
       offload::eigenvectors_sym(s),
       std::get<1>(offload::eigendecompose_sym(s)), offload::singular_values(a),
       offload::svd_U(a), offload::svd_V(a), offload::generalized_inverse(a),
       offload::uses_device(offload::function::svd_U, 5, 3, 1));
}

void processes() {
  const MatrixXd x = 2 * waves(12, 2, 0), at = waves(3, 2, 1),
                 values = waves(12, 1, 2);
  const matrix_gpu X(x), X_new(at), y(values), W(waves(12, 12, 3));
  const auto k = cov::rational_quadratic(1, 2, 3).on({0}) +
                 cov::constant(0.5) * cov::matern32(1, Eigen::Vector2d(1, 2));
  show("covariance", k.parameters(),
       covariance(k.with_parameters(2 * k.parameters()), X),
       covariance_adjoint(k, X, W), covariance_points_adjoint(k, X, W),
       covariance_adjoint(k, X, X_new, W.block(0, 0, 12, 3)),
       covariance_points_adjoint(k, X, X_new, W.block(0, 0, 12, 3)));
  math::gp_gpu gp(k, X, y, 0.3);
  const auto loo = gp.leave_one_out();
  math::rng_gpu rng(1);
  show("fitted", gp.log_marginal(), gp.gradient().d_parameters,
       gp.predict(X_new).mean, gp.predict(X_new).variance,
       gp.predict_covariance(X_new), gp.draw(X_new, 2, rng));
  show("left out", loo.mean, loo.variance, loo.pointwise_lpd, loo.lpd);
  gp.append(X_new, y.head(3));
  gp.append(X_new, y.tail(3), 0.5);
  show("appended", gp.log_marginal(),
       math::gp_gpu(k, X, y, exp(y)).gradient().d_parameters);

  const math::vecchia_gpu points(x, 3, 5), ordered(x, 3, math::given_order);
  const auto g = gp_log_marginal_gradient(k, points, values, 0.3);
  const auto p = gp_predict(k, ordered, y, 0.3, at);
  show("vecchia", points.order()[0], points.neighbours(),
       gp_log_marginal(k, ordered, y, 0.3), g.value, g.d_parameters, g.d_y,
       p.mean, p.variance);
#ifdef WITH_STARPU
  math::distributed::options options;
  options.tile = 8;
  options.device_mebibytes = 0;
  options.progress = [](const char* /*stage*/, double /*done*/) {};
  math::distributed::cluster c(options);
  const math::distributed::llt f(
      c, 12, [](math::block_gpu<double> tile, auto row, auto col) {
        if (row == col) tile.diagonal() += 2;
      });
  show("distributed", c.rank(), c.size(), c.devices(), c.tile(),
       f.log_determinant(), f.solve(values),
       gp_log_marginal(c, k, x, values, 0.3),
       gp_log_marginal_gradient(c, k, x, values, 0.3).d_parameters,
       gp_predict(c, k, x, values, 0.3, at).variance);
#endif
}

void batches() {
  using batch = math::batch_gpu<double>;
  batch S(std::vector<MatrixXd>{definite(3, 0), definite(3, 1)});
  const batch B =
      math::to_batch_gpu(std::vector<MatrixXd>{waves(3, 3, 2), waves(3, 3, 3)});
  const batch y(matrix_gpu(waves(3, 2, 4)), 2);
  const matrix_gpu mu(waves(3, 1, 5));
  show("batch", S.count(), S.rows(), y.cols(), S[1], from_batch_gpu(B)[1],
       batch(2, 3, 1), sum_items(B));
  show("arithmetic", add(S, B), subtract(S, B), multiply(S, B), S * B + B - S,
       multiply(B, 2.0), transpose(B), crossprod(B), tcrossprod(B));
  const batch L = cholesky_decompose(S), X = mdivide_left(B, y);
  show("solves", L, X, inverse(B), inverse_spd(S), mdivide_left_spd(S, y),
       mdivide_left_tri_low(L, y), log_determinant(B), log_determinant_spd(S));
  show("adjoints", cholesky_decompose_adjoint(L, B),
       mdivide_left_adjoint(B, X, y), mdivide_left_spd_adjoint(S, X, y),
       mdivide_left_tri_low_adjoint(L, X, y), log_determinant_adjoint(B, 2.0),
       log_determinant_spd_adjoint(S, 2.0));
  const auto g = multi_normal_lpdf_gradient(y, mu, S);
  show("normal densities", multi_normal_lpdf(y, mu, S), g.value, g.d_y, g.d_mu,
       g.d_Sigma);
  const math::batch_llt_gpu f(S);
  show("batch factors", f.matrixL(), f.solve(mu), f.inverse(),
       f.log_determinant());
  S[1] *= -1;
  show("a failed item", math::batch_llt_gpu(S, std::nothrow).info());
}

void streams() {
  const cl::Context context = math::opencl_context.context();
  const cl::Buffer buffer(context, CL_MEM_READ_WRITE, 6 * sizeof(double));
  const math::stream_gpu own,
      adopted{cl::CommandQueue(context, math::opencl_context.device()[0])};
  const math::stream_gpu::scope use(adopted);
  const auto before = math::opencl_context.counters();
  math::block_gpu<double> A = math::map_gpu<double>(buffer, 2, 2, 3, 1);
  A = 4 * math::identity(2);
  show("a mapped buffer", cholesky_decompose(A));
  own.finish();
  const auto after = math::opencl_context.counters();
  show("counters", after.launches > before.launches, after.waits > before.waits,
       after.builds >= before.builds,
       after.bytes_to_device >= before.bytes_to_device,
       after.bytes_to_host > before.bytes_to_host);
}

}  // namespace

int main() {
  formulas();
  regressions();
  decompositions();
  processes();
  batches();
  streams();
}
