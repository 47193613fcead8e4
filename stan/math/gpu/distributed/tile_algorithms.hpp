// The Cholesky factorisation, its solves and its inverse, tile by tile.
#ifndef STAN_MATH_GPU_DISTRIBUTED_TILE_ALGORITHMS_HPP_
#define STAN_MATH_GPU_DISTRIBUTED_TILE_ALGORITHMS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cmath>
#include <functional>

#include "stan/math/gpu/distributed/task_graph.hpp"
#include "stan/math/gpu/err/deferred_checks.hpp"
#include "stan/math/gpu/lapack/potrf.hpp"
#include "stan/math/gpu/lapack/trtri.hpp"
#include "stan/math/gpu/matrix/eigen_transfer.hpp"

namespace stan::math::gpu::detail {

/** Sets a tile, given the numbers of its row and column of tiles. */
using tile_filler =
    std::function<void(stream&, const view<double>&, index, index)>;

inline void submit_fill(task_graph& tasks, const tiled_matrix& A, index i,
                        index j, const tile_filler& fill) {
  tasks.submit(
      {setting(A(i, j))},
      [&fill, i, j](stream& on, const tile_views& t) { fill(on, t[0], i, j); });
}

/**
 * Factors the diagonal tile whose first row is `first`. `diagonal` has the
 * matrix's own, and gets the factor's.
 */
inline void factor_tile(stream& on, const view<double>& A, index first,
                        column_major<double>& diagonal, const char* name,
                        double tolerance) {
  const index n = diagonal.rows();
  deferred_checks<double> checks(on, A.rows);
  potrf(on, A.lower(), checks.require_definite(name, n).after(first));
  assign(on, checks.results(), A.diagonal());
  const double* roots = checks.wait();
  for (index i = 0; i < A.rows; ++i) {
    double& entry = diagonal.data()[first + i];
    if (roots[i] <= std::sqrt(tolerance * entry))
      fail_rounded_pivot(name, first + i, n);
    entry = roots[i];
  }
}

/**
 * Fills A's lower triangle, and overwrites it with its factor L. No pivot may
 * be within `tolerance` of 0, beside its entry of A. Gives log det L.
 */
inline double tiled_potrf(const tiled_matrix& A, const tile_filler& fill,
                          const char* name, double tolerance) {
  const index count = A.tile_rows();
  column_major<double> diagonal =
      column_major<double>::Zero(eigen_index(A.rows()), 1);
  const tile_filler fill_and_note = [&](stream& on, const view<double>& C,
                                        index i, index j) {
    fill(on, C, i, j);
    if (i == j) download(on, &diagonal(A.first(i)), C.rows, C.diagonal());
  };
  task_graph tasks(*A.cluster(), "factor");
  for (index j = 0; j < count; ++j) {
    for (index i = j; i < count; ++i)
      submit_fill(tasks, A, i, j, fill_and_note);
  }
  for (index k = 0; k < count; ++k) {
    tasks.submit({updating(A(k, k))}, [&, k](stream& on, const tile_views& t) {
      first_failure::of_pivots(A.first(k), [&] {
        factor_tile(on, t[0], A.first(k), diagonal, name, tolerance);
      });
    });
    for (index i = k + 1; i < count; ++i) {  // Lik = Aik Lkk^-T
      tasks.submit({updating(A(i, k)), reading(A(k, k))},
                   [](stream& on, const tile_views& t) {
                     trsm(on, t[0], lower_triangle(t[1]).transpose());
                   });
    }
    for (index j = k + 1; j < count; ++j) {  // Aij -= Lik Ljk^T
      tasks.submit({updating(A(j, j)), reading(A(j, k))},
                   [](stream& on, const tile_views& t) {
                     gemm(on, -1, t[1], t[1].transpose(), 1, t[0].lower(),
                          workspace::lean);
                   });
      for (index i = j + 1; i < count; ++i) {
        tasks.submit({updating(A(i, j)), reading(A(i, k)), reading(A(j, k))},
                     [](stream& on, const tile_views& t) {
                       gemm(on, -1, t[1], t[2].transpose(), 1, t[0],
                            workspace::lean);
                     });
      }
    }
    tasks.end_step(count);
  }
  tasks.finish(diagonal);
  return diagonal.array().log().sum();
}

/**
 * B = L^-1 B, or L^-T B if `side` is upper, for one column of tiles. B's tiles
 * travel to L's, since they are most often narrow.
 */
inline void submit_solve(task_graph& tasks, const tiled_matrix& L, half side,
                         const tiled_matrix& B) {
  const index count = L.tile_rows();
  const bool forward = side == half::lower;
  for (index step = 0; step < count; ++step) {
    const index k = forward ? step : count - 1 - step;
    tasks.submit({reading(L(k, k)), updating(B(k))},
                 [forward](stream& on, const tile_views& t) {
                   trsm(on,
                        forward ? lower_triangle(t[0])
                                : lower_triangle(t[0]).transpose(),
                        t[1]);
                 });
    for (index i = forward ? k + 1 : 0; i < (forward ? count : k); ++i) {
      tasks.submit(
          {reading(forward ? L(i, k) : L(k, i)), reading(B(k)), updating(B(i))},
          [forward](stream& on, const tile_views& t) {
            gemm(on, -1, forward ? t[0] : t[0].transpose(), t[1], 1, t[2],
                 workspace::lean);
          });
    }
  }
}

/** B, taken through the solves of `sides` in turn, on every rank. */
inline column_major<double> tiled_solve(const tiled_matrix& L,
                                        std::initializer_list<half> sides,
                                        const column_major<double>& B) {
  column_major<double> X = column_major<double>::Zero(B.rows(), B.cols());
  for (Eigen::Index left = 0; left < B.cols() && B.rows() > 0;
       left += L.first(1)) {
    const tiled_matrix part(L.cluster(), B.rows(),
                            (std::min)(L.first(1), B.cols() - left), {});
    const tile_filler send = [&](stream& on, const view<double>& C, index i,
                                 index /*j*/) {
      upload(on, C, &B(L.first(i), left), B.rows());
    };
    task_graph tasks(*L.cluster(), "solve");
    for (index i = 0; i < L.tile_rows(); ++i)
      submit_fill(tasks, part, i, 0, send);
    for (const half side : sides) submit_solve(tasks, L, side, part);
    for (index i = 0; i < L.tile_rows(); ++i) {
      tasks.submit({reading(part(i))}, [&, i](stream& on, const tile_views& t) {
        download(on, &X(L.first(i), left), X.rows(), t[0]);
      });
    }
    tasks.finish();
  }
  L.cluster()->job.sum(X);
  return X;
}

/** Overwrites L with M = L^-1. */
inline void tiled_trtri(const tiled_matrix& A) {
  const index count = A.tile_rows();
  task_graph tasks(*A.cluster(), "invert");
  for (index k = 0; k < count; ++k) {
    for (index i = k + 1; i < count; ++i) {
      tasks.submit({updating(A(i, k)), reading(A(k, k))},
                   [](stream& on, const tile_views& t) {
                     trsm(on, t[0], lower_triangle(t[1]));  // Aik = -Lik Lkk^-1
                     map(on, t[0], {"-x0", t[0]});
                   });
      for (index j = 0; j < k; ++j) {  // Aij += Aik Akj
        tasks.submit({updating(A(i, j)), reading(A(i, k)), reading(A(k, j))},
                     [](stream& on, const tile_views& t) {
                       gemm(on, 1, t[1], t[2], 1, t[0], workspace::lean);
                     });
      }
    }
    for (index j = 0; j < k; ++j) {  // Mkj = Lkk^-1 Akj
      tasks.submit({updating(A(k, j)), reading(A(k, k))},
                   [](stream& on, const tile_views& t) {
                     trsm(on, lower_triangle(t[1]), t[0]);
                   });
    }
    tasks.submit({updating(A(k, k))}, [](stream& on, const tile_views& t) {
      assign(on, t[0], inverse_transposed(on, t[0]).transpose());
    });
    tasks.end_step(count);
  }
  tasks.finish();
}

/** Overwrites M with the lower triangle of M^T M. */
inline void tiled_lauum(const tiled_matrix& A) {
  const index count = A.tile_rows();
  task_graph tasks(*A.cluster(), "multiply");
  for (index k = 0; k < count; ++k) {
    for (index j = 0; j < k; ++j) {  // Aij += Mki^T Mkj
      tasks.submit({updating(A(j, j)), reading(A(k, j))},
                   [](stream& on, const tile_views& t) {
                     gemm(on, 1, t[1].transpose(), t[1], 1, t[0].lower(),
                          workspace::lean);
                   });
      for (index i = j + 1; i < k; ++i) {
        tasks.submit({updating(A(i, j)), reading(A(k, i)), reading(A(k, j))},
                     [](stream& on, const tile_views& t) {
                       gemm(on, 1, t[1].transpose(), t[2], 1, t[0],
                            workspace::lean);
                     });
      }
    }
    for (index j = 0; j < k; ++j) {  // Akj = Mkk^T Mkj
      tasks.submit({updating(A(k, j)), reading(A(k, k))},
                   [](stream& on, const tile_views& t) {
                     gemm(on, 1, t[1].lower().transpose(), clone(on, t[0]), 0,
                          t[0], workspace::lean);
                   });
    }
    tasks.submit({updating(A(k, k))}, [](stream& on, const tile_views& t) {
      syrk(on, clone(on, t[0]).lower().transpose(), t[0]);
    });
    tasks.end_step(count);
  }
  tasks.finish();
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_DISTRIBUTED_TILE_ALGORITHMS_HPP_
