// A handle on the entries of a matrix, which autodiff shares freely.
#ifndef STAN_MATH_GPU_AD_ENTRIES_HPP_
#define STAN_MATH_GPU_AD_ENTRIES_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <utility>

#include "stan/math/gpu/fun/formulas/operands.hpp"

namespace stan::math::gpu::detail::ad {

using graph::arg;
using graph::node;

/** The entries are copied before a write if another handle has them too. */
template <typename T>
class entries : public view_gpu<T> {
 public:
  entries() : view_gpu<T>(view<T>()) {}
  explicit entries(view<T> A) : view_gpu<T>(std::move(A)) {}
  entries(const view_gpu<T>& A)  // NOLINT(runtime/explicit)
      : view_gpu<T>(A) {}
  entries(const array_gpu<T>& f)  // NOLINT(runtime/explicit)
      : view_gpu<T>(f.matrix()) {}
  entries(const entries&) = default;
  entries(entries&& A) noexcept : view_gpu<T>(std::exchange(A.view_, {})) {}
  entries& operator=(entries A) {
    std::swap(this->view_, A.view_);
    return *this;
  }

  block_gpu<T> writable() {
    const view<T>& A = this->view_;
    const bool is_plain =
        A.is_full() && A.row_stride == 1 && A.col_stride >= A.rows;
    if (!is_plain || A.memory.use_count() > 1 ||
        (A.memory && A.memory->is_foreign()))
      *this = basic_matrix_gpu<T>(*this);
    return access::wrap<block_gpu<T>>(this->view_);
  }
};

template <typename T>
entries<T> lower(const view_gpu<T>& A) {
  return A.template triangular<TriangularViewGPU::Lower>();
}

/** A node's values as a rows x cols matrix. One that only reads a matrix costs
 * nothing. */
template <typename T>
entries<T> worked_out(arg f, index rows, index cols) {
  if (f->what == graph::kind::entry ||
      (f->what == graph::kind::scalar && rows * cols == 1))
    return entries<T>(f->source->entries.template as<T>());
  return array_gpu<T>(f->has_shape ? f : graph::filled(f, rows, cols));
}

/** A matrix as a leaf. One that is 1 x 1 has no shape. */
template <typename T>
node leaf_of(const view_gpu<T>& A) {
  return A.size() == 1 ? graph::scalar_of(view_of(A))
                       : graph::entries_of(view_of(A));
}

}  // namespace stan::math::gpu::detail::ad

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_AD_ENTRIES_HPP_
