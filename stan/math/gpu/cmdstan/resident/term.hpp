// Numbers and device matrices, as a model's code holds them. What is only
// declared here is in compiled/, which is built once for all models.
#ifndef STAN_MATH_GPU_CMDSTAN_RESIDENT_TERM_HPP_
#define STAN_MATH_GPU_CMDSTAN_RESIDENT_TERM_HPP_

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <memory>
#include <string_view>
#include <vector>

#include "stan/math/gpu/cmdstan/resident/placement.hpp"
#include "stan/math/gpu/matrix/eigen.hpp"

namespace stan::math::gpu::detail {

namespace ad {
template <typename T>
struct variable;
template <typename T>
class term;
}  // namespace ad

namespace resident {

using variable = ad::variable<double>;
using expression = ad::term<double>;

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

/** A number of Stan's, a matrix that is full of one, or a handle on an
 * expression on the device. */
class term {
 public:
  /** With a shape, it is a matrix. */
  explicit term(const scalar& x, index rows = 0, index cols = 0)
      : number_(x), rows_(rows), cols_(cols) {}

  /** One that is a number comes to the host. */
  term(const expression& f);  // NOLINT(runtime/explicit)
  term(const variable& A);    // NOLINT(runtime/explicit)

  /** The table's operation of this name. @throw std::domain_error where Stan's
   * function would differ from it */
  term(std::string_view name, std::vector<term> operands);

  index rows() const { return rows_; }
  index cols() const { return cols_; }
  bool is_var() const;

  /** Whether all entries are number(). */
  bool is_uniform() const { return on_device_ == nullptr; }
  const scalar& number() const { return number_; }

  /** The same, with its entries in device memory. */
  term stored() const;

  expression formula() const;
  variable evaluate() const;

 private:
  std::shared_ptr<const expression> on_device_;
  scalar number_;
  index rows_ = 0;
  index cols_ = 0;
};

/** Consecutive rows or columns, from 0. */
struct range {
  index first;
  index count;
};

term transpose(const term& A);
term block(const term& A, range rows, range cols);
term diagonal(const term& A);
/** A's rows with these numbers, from 0. */
term pick_rows(const term& A, const std::vector<int>& rows);
/** A column or a row, repeated to rows x cols. */
term repeat(const term& v, index rows, index cols);

// These write over A's memory if nothing else holds it.
term with_block(term A, range rows, range cols, const term& B);
term with_diagonal(term A, const term& column);
/** x is a number or a column. */
term plus_diagonal(term A, const term& x);

}  // namespace resident
}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU_IN_STAN
#endif  // STAN_MATH_GPU_CMDSTAN_RESIDENT_TERM_HPP_
