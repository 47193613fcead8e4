// What blas/ and lapack/ can ask of a device.
#ifndef STAN_MATH_GPU_BACKEND_BACKEND_HPP_
#define STAN_MATH_GPU_BACKEND_BACKEND_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <memory>
#include <string>
#include <type_traits>

#include "stan/math/gpu/core/status.hpp"
#include "stan/math/gpu/core/triangle.hpp"

namespace stan::math::gpu::detail {

/** What to do with the entries above the diagonal of a lower C. */
enum class upper_half { keep, mirror };

/** How much memory a product may take for partial sums, to fill the device. */
enum class workspace {
  lean,   ///< a few percent of its matrices', as in a step of a factorisation
  ample,  ///< up to half of the largest buffer
};

/** What the error of an entry of A B^T must be small against. */
enum class error_bound {
  entrywise,  ///< that entry of |A| |B|^T
  /** The norms of the two rows, with the columns of A and B balanced. That is
   * enough for a Cholesky and its inverse, in whatever units. */
  normwise,
};

/** The order of the tiles in gemm_problem::finished. */
inline constexpr int mask_tile = 128;

/** C = alpha A diag(weights) B^T + beta C, for dense A and B and a C stored by
 * columns. */
template <typename T>
struct gemm_problem {
  T alpha;
  view<T> A;
  view<T> B;
  T beta;
  view<T> C;
  workspace memory;
  upper_half upper;
  view<T> weights = {};  ///< a column; none for ones
  error_bound bound = error_bound::entrywise;
  view<int> finished = {};  ///< if any, 1 for each tile of C to leave as it is

  /** Whether it is one product of full matrices, without weights or finished
   * tiles. */
  bool is_plain() const {
    return A.is_full() && B.is_full() && C.is_full() && !C.is_batch() &&
           weights.empty() && finished.empty();
  }
};

inline constexpr int lu_step = 32;

/** One step of an LU factorisation. */
template <typename T>
struct lu_panel {
  view<T> rows;     ///< all columns of the rows that are not yet final
  index first;      ///< the panel's first column, whose pivot is in the top row
  index width;      ///< its number of columns
  index end;        ///< the column before which getrf_step solves for U
  view<int> swaps;  ///< gets how far below the diagonal each pivot was found
  view<int> permutation;  ///< a column that takes part in the row exchanges
  pivot_status pivots;

  view<T> entries() const { return rows.block(0, first, rows.rows, width); }
};

/** What is left of a reduction to tridiagonal form. */
template <typename T>
struct tridiagonal_rest {
  view<T> A;  ///< the trailing matrix's lower half; the vectors go from the
              ///< column to its left on
  view<T> x;  ///< that column, as the steps so far leave it
  view<T> result;  ///< gets the diagonal, and the entries to the left of it
};

/** The multiply-adds in double that a compute unit of a card for games does in
 * a cycle. */
inline constexpr int fewest_fp64_lanes = 2;

inline double peak_gflops(const device_info& info, int lanes) {
  const double megahertz = info.clock_mhz > 0 ? info.clock_mhz : 1000;
  return 2e-3 * lanes * info.compute_units * megahertz;
}

/** The sizes that a back end takes at once, whatever else it can. */
struct block_sizes {
  int triangle;  ///< the order for potrf and trsm
  int trsv;      ///< the order for trsv
  int lu_panel;  ///< the width for getrf
  int lu_block;  ///< the width within which rows are exchanged at each step
  int qr_panel;  ///< the order for getrfnp, and so the width of a QR step
  int sytd2;  ///< the order from which the reduction to tridiagonal form is not
              ///< blocked
  int band;   ///< the diagonals below the main one that sb2st takes
  int two_stage;  ///< the order from which eigenvalues alone go by way of a
                  ///< band
};

/**
 * The kernels of one device in one precision. A member that gives false has
 * done nothing, because the problem is too large to take at once; the caller
 * then cuts it in two.
 */
template <typename T>
class backend {
 public:
  virtual ~backend() = default;

  /** Which kernels run, and why. */
  virtual std::string description() const = 0;

  virtual block_sizes blocks() const = 0;

  /** Roughly what a GPU does in a factorisation of this order, in double. */
  virtual double gflops(const device_info& info, index /*order*/) const {
    return peak_gflops(info, fewest_fp64_lanes);
  }

  virtual void gemm(stream& on, const gemm_problem<T>& p) = 0;

  /** X = X A^-T, for a dense X. */
  virtual bool trsm(stream& on, const triangle<T>& A, const view<T>& X) = 0;

  /** X = B A^-T, for a full X apart from B. It saves a copy, where a back end
   * can. */
  virtual bool trsm_from(stream& /*on*/, const triangle<T>& /*A*/,
                         const view<T>& /*B*/, const view<T>& /*X*/) {
    return false;
  }

  /** As blas/trsm_symmetric.hpp. */
  virtual bool trsm_symmetric(stream& on, const view<T>& L,
                              const view<T>& X) = 0;

  /** x = A^-1 b, for full columns. x may be b. A pivot that is zero or not
   * finite, or any entry that is not finite, must leave the entry solved last
   * not finite. */
  virtual bool trsv(stream& on, const triangle<T>& A, const view<T>& b,
                    const view<T>& x) = 0;

  /** Overwrites the leading columns of a lower triangle with its factor's. */
  virtual bool potrf(stream& on, const view<T>& A, pivot_status pivots) = 0;

  /** Factors the panel with partial pivoting, and exchanges whole rows. */
  virtual bool getrf(stream& on, const lu_panel<T>& panel) = 0;

  /** The same for at most lu_step columns, from a multiple of that. It also
   * solves for the panel's rows of U to its right, up to `end`. */
  virtual bool getrf_step(stream& /*on*/, const lu_panel<T>& /*panel*/) {
    return false;
  }

  /** How many columns of so many rows gemm_beside_getrf updates while a block
   * of them is factored; 0 if the two would only take turns. */
  virtual index columns_beside_getrf(index /*rows*/) const { return 0; }

  /** As gemm, but it leaves compute units free for getrf_step. */
  virtual void gemm_beside_getrf(stream& on, const gemm_problem<T>& p) {
    gemm(on, p);
  }

  /** A - S = L U in place, where S has minus the signs of the pivots on its
   * diagonal. */
  virtual void getrfnp(stream& on, const view<T>& A) = 0;

  /** Takes all the steps that are left. */
  virtual bool sytd2(stream& on, const tridiagonal_rest<T>& rest) = 0;

  /** Takes the band of a symmetric matrix's lower half to tridiagonal form. As
   * many diagonals again must be zero. */
  virtual void sb2st(stream& on, const view<T>& A) = 0;

  /** L = the whole factors of a batch A. An entry that symmetric_entry refuses
   * makes its row's pivot NaN. */
  virtual bool checked_potrf(stream& /*on*/, const view<T>& /*A*/,
                             const view<T>& /*L*/) {
    return false;
  }

  /** C = the inverses of a batch A. It marks the status word as suspect unless
   * each pivot is finite, and above `tolerance` times its terms. */
  virtual bool checked_inverse(stream& /*on*/, const view<T>& /*A*/,
                               const view<T>& /*C*/, T /*tolerance*/,
                               cl_mem /*word*/) {
    return false;
  }
};

struct backends {
  std::unique_ptr<backend<double>> for_double;
  std::unique_ptr<backend<float>> for_float;
  std::unique_ptr<backend<double>> for_double_batches;
  std::unique_ptr<backend<float>> for_float_batches;
};

template <typename T>
backend<T>& backend_of(const stream& on) {
  if constexpr (std::is_same_v<T, double>) {
    return *on.device().kernels->for_double;
  } else {
    return *on.device().kernels->for_float;
  }
}

/** The kernels that factor or solve in place in A, which may be a batch. */
template <typename T>
backend<T>& backend_for(const stream& on, const view<T>& A) {
  if (!A.is_batch()) return backend_of<T>(on);
  if constexpr (std::is_same_v<T, double>) {
    return *on.device().kernels->for_double_batches;
  } else {
    return *on.device().kernels->for_float_batches;
  }
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_BACKEND_HPP_
