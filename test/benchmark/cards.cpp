// Products from bytes against fp64: timed on this card, and modelled for others
// from the calls that the back end gets.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "test/benchmark/card_model.hpp"
#include "test/benchmark/sections.hpp"

namespace benchmark {
namespace {

namespace math = stan::math;
using detail::stream;
using math::matrix_gpu;
using matrix = detail::view<double>;

nvidia::backend<double>& kernels() {
  return dynamic_cast<nvidia::backend<double>&>(
      *detail::current_device().kernels->for_double);
}

/** While it lives it stands before the device's back end, and counts the work
 * that this accepts. */
class counter final : public detail::backend<double> {
 public:
  counter(nvidia::backend<double>& real, std::vector<work>& done)
      : real_(real), done_(done) {}

  std::string description() const override { return real_.description(); }
  detail::block_sizes blocks() const override { return real_.blocks(); }

  void gemm(stream& on, const detail::gemm_problem<double>& p) override {
    if (real_.int8.takes(p.C.rows, p.C.cols, p.A.cols, p.bound)) {
      count_int8_product(done_, real_.int8.shapes, p);
    } else {
      done_.push_back(native_product(p));
    }
    real_.gemm(on, p);
  }

  bool trsm(stream& on, const detail::triangle<double>& A,
            const matrix& X) override {
    return count_if(real_.trsm(on, A, X), substitution(X));
  }

  bool potrf(stream& on, const matrix& A,
             detail::pivot_status pivots) override {
    return count_if(real_.potrf(on, A, pivots), substitution(A));
  }

  bool trsv(stream& on, const detail::triangle<double>& A, const matrix& b,
            const matrix& x) override {
    return count_if(real_.trsv(on, A, b, x), pass(entries(A.entries), 1, 8));
  }

  // The modelled functions call none of these.
  bool trsm_symmetric(stream& /*on*/, const matrix& /*L*/,
                      const matrix& /*X*/) override {
    return false;
  }
  bool getrf(stream& /*on*/,
             const detail::lu_panel<double>& /*panel*/) override {
    return false;
  }
  void getrfnp(stream& on, const matrix& A) override { real_.getrfnp(on, A); }
  bool sytd2(stream& /*on*/,
             const detail::tridiagonal_rest<double>& /*rest*/) override {
    return false;
  }
  void sb2st(stream& on, const matrix& A) override { real_.sb2st(on, A); }

 private:
  bool count_if(bool is_done, const work& w) {
    if (is_done) done_.push_back(w);
    return is_done;
  }

  nvidia::backend<double>& real_;
  std::vector<work>& done_;
};

/** `around` is what `call` does outside the back end. */
std::vector<work> count(const std::function<void()>& call,
                        std::vector<work> around) {
  std::unique_ptr<detail::backend<double>> other =
      std::make_unique<counter>(kernels(), around);
  other.swap(detail::current_device().kernels->for_double);
  call();
  other.swap(detail::current_device().kernels->for_double);
  return around;
}

std::function<void()> in_fp64(const std::function<void()>& call) {
  return [call, &shapes = kernels().int8.shapes] {
    const nvidia::int8_tuning usual = shapes;
    shapes.least.side = shapes.least_guarded.side = detail::largest_extent;
    call();
    shapes = usual;
  };
}

struct job {
  const char* name;
  std::function<void()> call;
  std::vector<work> around;
};

/** The product, the Cholesky and the gradient, of order n. */
std::vector<job> jobs(int n) {
  const auto A = std::make_shared<matrix_gpu>(random_matrix(n, n));
  const auto S = std::make_shared<matrix_gpu>(positive_definite(*A));
  const matrix_gpu X(random_matrix(n, 2)), y(random_matrix(n, 1));
  const auto k = math::gpu::cov::exp_quad(1, 0.3);
  const double half = 0.5 * n * n;
  constexpr double an_entry =
      35;  // multiply-adds of a covariance, most of them in exp
  return {{"multiply", finished([A] { multiply(*A, *A); }), {}},
          {"cholesky",
           finished([S] { cholesky_decompose(*S); }),
           {pass(half, 4, 32)}},
          {"gp gradient",
           finished([=] { gp_log_marginal_gradient(k, X, y, 0.3); }),
           {pass(half, an_entry, 8), pass(2 * half, 0, 8), pass(half, 1, 8),
            pass(half, an_entry + 10, 8)}}};
}

}  // namespace

void int8_products(const sizes& orders) {
  const auto versus_fp64 = [](const char* what, int n,
                              const std::function<void()>& call) {
    const std::vector<double> ms = race({call, in_fp64(call)});
    report(what, n, ms[0], "ours in fp64", ms[1]);
  };
  for (const int n : orders) {
    for (const job& j : jobs(n)) versus_fp64(j.name, n, j.call);
    const MatrixXd a = random_matrix(n, n);
    const matrix_gpu spread((40 * a.array()).exp().matrix());
    const matrix_gpu rare = exp(4000 * (matrix_gpu(a) - 1));
    versus_fp64("multiply that falls back", n,
                finished([&] { multiply(spread, rare); }));
  }
}

void modelled_cards(const sizes& orders) {
  for (const int n : orders) {
    for (const job& j : jobs(n)) {
      const std::vector<work> bytes = count(j.call, j.around),
                              fp64 = count(in_fp64(j.call), j.around);
      const work all = total(bytes);
      std::printf(
          "%s, n = %d: %.3g fp64 operations of %.3g, %.3g in int8, and %.3g "
          "bytes\n",
          j.name, n, 2 * all.fp64, 2 * total(fp64).fp64, 2 * all.int8,
          all.bytes + all.cacheable);
      for (const card& c : cards)
        report(detail::text(j.name, ", ", c.name), n, c.milliseconds(bytes),
               "modelled, in fp64", c.milliseconds(fp64));
    }
  }
}

}  // namespace benchmark
