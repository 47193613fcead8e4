// Reverse-mode autodiff on the device, with one node for a whole matrix.
#ifndef STAN_MATH_GPU_CMDSTAN_RESIDENT_VARIABLE_HPP_
#define STAN_MATH_GPU_CMDSTAN_RESIDENT_VARIABLE_HPP_

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <optional>
#include <utility>
#include <vector>

#include "stan/math/gpu/cmdstan/resident/placement.hpp"
#include "stan/math/gpu/fun/elementwise.hpp"
#include "stan/math/gpu/fun/formulas/functions.hpp"
#include "stan/math/gpu/fun/formulas/operators.hpp"
#include "stan/math/gpu/fun/formulas/vector_reductions.hpp"
#include "stan/math/gpu/fun/operators.hpp"
#include "stan/math/gpu/fun/reductions.hpp"
#include "stan/math/gpu/matrix/copy.hpp"

namespace stan::math::gpu::detail::resident {

/** A handle on entries, which are copied before a write if they are shared. */
class entries : public view_gpu<double> {
 public:
  explicit entries(view<double> A = {}) : view_gpu(std::move(A)) {}
  entries(const view_gpu<double>& A)  // NOLINT(runtime/explicit)
      : view_gpu(A) {}
  entries(const array_gpu<double>& f)  // NOLINT(runtime/explicit)
      : view_gpu(f.matrix()) {}
  entries(const entries&) = default;
  entries(entries&& A) noexcept : view_gpu(std::exchange(A.view_, {})) {}
  entries& operator=(entries A) {
    std::swap(view_, A.view_);
    return *this;
  }

  block_gpu<double> writable() {
    const bool is_plain = view_.is_full() && view_.row_stride == 1 &&
                          view_.col_stride >= view_.rows;
    if (!is_plain || view_.memory.use_count() > 1) *this = matrix_gpu(*this);
    return access::wrap<block_gpu<double>>(view_);
  }
};

inline entries lower(const view_gpu<double>& A) {
  return A.triangular<TriangularViewGPU::Lower>();
}

/** A matrix's adjoint, which lasts until Stan recovers its memory. */
class adjoint : public chainable_alloc {
 public:
  /** The product U V^T. */
  struct outer {
    entries U, V;
  };

  adjoint(index rows, index cols) : rows_(rows), cols_(cols) {}

  bool is_zero() const { return sum_.size() == 0 && !outer_; }

  void add(entries G) {
    if (sum_.size() == 0) {
      sum_ = std::move(G);
    } else {
      sum_.writable() += G;
    }
  }

  /** Adds U V^T. It waits unformed, since its taker may do better with that. */
  void add_outer(const entries& U, const entries& V) {
    form_outer();
    outer_ = {U, V};
  }

  /** All the entries, to add to some. */
  block_gpu<double> writable() {
    if (sum_.size() == 0) sum_ = matrix_gpu(rows_, cols_);
    return sum_.writable();
  }

  /** Gives the sum, and starts again from zero. */
  entries take() {
    form_outer();
    return std::move(sum_);
  }

  /** The same, if the sum is one product of thin matrices. */
  std::optional<outer> take_thin_outer() {
    if (sum_.size() > 0 || !outer_ || 4 * outer_->U.cols() > rows_) return {};
    return std::exchange(outer_, {});
  }

 private:
  void form_outer() {
    if (const auto last = std::exchange(outer_, {}))
      add(last->U * last->V.transpose());
  }

  index rows_;
  index cols_;
  entries sum_;
  std::optional<outer> outer_;
};

/** A real number, with its node on Stan's stack unless it is constant. */
struct scalar {
  scalar(double x = 0) : value(x) {}  // NOLINT(runtime/explicit)
  scalar(const var& x)                // NOLINT(runtime/explicit)
      : value(x.val()), node(x.vi_) {}

  template <typename T>
  T as() const {
    if constexpr (stan::is_var<T>::value) {
      return node != nullptr ? var(node) : var(value);
    } else {
      return static_cast<T>(value);
    }
  }

  double value;
  vari* node = nullptr;
};

/** a x + b y + c. */
inline scalar linear(double a, const scalar& x, double b, const scalar& y,
                     double c = 0) {
  if (x.node == nullptr && y.node == nullptr)
    return a * x.value + b * y.value + c;
  return a * x.as<var>() + b * y.as<var>() + c;
}

/** A matrix on the device. It never changes once another holds it. */
struct variable {
  entries value;
  adjoint* adj = nullptr;  ///< none for a constant

  /** Whether entries (i, j) and (j, i) are one function of the parameters. */
  bool is_symmetric = false;

  /** For a result of cholesky_decompose, what it knows of the argument. */
  struct factored {
    adjoint* adj;
    bool is_symmetric;
  };
  std::optional<factored> factor_of = {};

  bool is_known_finite = false;

  index rows() const { return value.rows(); }
  index cols() const { return value.cols(); }
  bool is_var() const { return adj != nullptr; }
};

/** Runs f in the reverse pass. Stan's own callbacks run no destructors. */
template <typename F>
void on_reverse(F f) {
  struct kept : chainable_alloc {
    explicit kept(F g) : run(std::move(g)) {}
    F run;
  };
  stan::math::reverse_pass_callback(
      [callback = new kept(std::move(f))] { callback->run(); });
}

/** A result. If it is not constant, `back(adjoint&)` passes its adjoint on. */
template <typename Back>
variable matrix_result(entries value, bool is_var, Back back) {
  charge_step();
  variable result{std::move(value)};
  if (is_var) {
    result.adj = new adjoint(result.rows(), result.cols());
    on_reverse([adj = result.adj, back = std::move(back)] {
      if (!adj->is_zero()) back(*adj);
    });
  }
  return result;
}

/** The same for a number, with `back(double)`. */
template <typename Back>
scalar scalar_result(double value, bool is_var, Back back) {
  charge_step();
  if (!is_var) return value;
  const var result(value);
  on_reverse([node = result.vi_, back = std::move(back)] {
    if (node->adj_ != 0) back(node->adj_);
  });
  return result;
}

}  // namespace stan::math::gpu::detail::resident

#endif  // STAN_MATH_GPU_IN_STAN
#endif  // STAN_MATH_GPU_CMDSTAN_RESIDENT_VARIABLE_HPP_
