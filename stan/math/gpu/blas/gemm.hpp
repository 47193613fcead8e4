// The one engine under every product.
#ifndef STAN_MATH_GPU_BLAS_GEMM_HPP_
#define STAN_MATH_GPU_BLAS_GEMM_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/blas/gemm_plan.hpp"
#include "stan/math/gpu/blas/reduce.hpp"
#include "stan/math/gpu/blas/tile_recipe.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* gemm_plan_source =
#include "stan/math/gpu/kernels/gemm_plan.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* gemm_gather_source =
#include "stan/math/gpu/kernels/gemm_gather.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* gemm_source =
#include "stan/math/gpu/kernels/gemm.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* gemm_cpu_source =
#include "stan/math/gpu/kernels/gemm_cpu.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* tensor_gemm_source =
#include "stan/math/gpu/kernels/nvidia/gemm.cl"
    ;  // NOLINT(whitespace/semicolon)

/** What to do with the entries above the diagonal of a lower C. */
enum class upper_half { keep, mirror };

template <typename T>
kernel* portable_gemm_kernel(device* on, const gemm_shape& shape,
                             const view<T>& A, const view<T>& Bt) {
  if (on->shapes.vector_bytes == 0) {
    recipe wanted =
        recipe::of<T>("gemm", {gemm_plan_source, gemm_source}, shape.group);
    kernel* k = portable_kernel(on, define_tile(&wanted, shape, A, Bt));
    if (k->group >= 4) return k;  // else the one-item kernel is the better
  }
  const int bytes = (std::max)(on->shapes.vector_bytes, 16);
  const int width = bytes / static_cast<int>(sizeof(T));
  recipe wanted =
      recipe::of<T>("gemm_cpu", {gemm_plan_source, gemm_cpu_source}, 1);
  return portable_kernel(on, define_tile(&wanted, shape, A, Bt)
                                 .define("WIDTH", width)
                                 .define("BLOCK_N", bytes == 64 ? 8 : 4));
}

/** Adds the slices in `workspace` into C. */
template <typename T>
void gather_slices(const gemm_schedule& schedule, T alpha, T beta,
                   const view<T>& C, cl_mem workspace) {
  constexpr int patch = 16;
  device* on = C.owner();
  const gemm_shape& shape = schedule.shape;
  kernel* k = portable_kernel(
      on, recipe::of<T>("gemm_gather", {gemm_plan_source, gemm_gather_source},
                        on->shapes.group)
              .define("TILE_M", shape.tile_m)
              .define("TILE_N", shape.tile_n)
              .define("DEPTH", 1)
              .define("PATCH_M", patch)
              .define("PATCH_N", patch));
  launch(
      on, k,
      schedule.sliced_tiles() * (shape.tile_m / patch) * (shape.tile_n / patch),
      C, alpha, beta, schedule.plan, workspace);
}

/**
 * C = alpha A B + beta C, within C's band. The zero halves of triangular
 * operands are skipped, and with beta = 0 C is not read. C must not overlap A
 * or B. Mirroring needs a square lower C and beta = 0.
 */
template <typename T>
void gemm(same<T> alpha, const view<T>& A, const view<T>& B, same<T> beta,
          const view<T>& C, upper_half upper = upper_half::keep) {
  if (C.empty()) return;
  if (A.cols == 0) return map<T>(C, "s == 0 ? 0 : a * s", C, {}, beta);
  if (C.by_rows())
    return gemm<T>(alpha, B.transpose(), A.transpose(), beta, C.transpose(),
                   upper);
  if (C.cols == 1) return gemv<T>(alpha, A, B, beta, C);
  if (!is_dense(A)) return gemm<T>(alpha, clone(A), B, beta, C, upper);
  if (!is_dense(B)) return gemm<T>(alpha, A, clone(B), beta, C, upper);

  device* on = C.owner();
  const view<T> Bt = B.transpose();
  const bool tapered = !A.is_full() || !B.is_full();
  // The steps of a factorisation must add little to its peak memory.
  const std::size_t room =
      beta != 0 || tapered
          ? (std::max)(A.memory->bytes(), C.memory->bytes()) / 24
          : on->info.largest_allocation / 2;
  const gemm_size size{C.rows,  C.cols,
                       A.cols,  C.is_lower() && C.rows >= C.cols,
                       tapered, static_cast<index>(room / sizeof(T))};
  gemm_schedule schedule{};
  kernel* k = nullptr;
  if (on_tensor_path(C)) {
    schedule =
        schedule_gemm(on->tensor_shapes.gemm, size, on->info.compute_units);
    k = tensor_tile_kernel(on, "tensor_gemm", gemm_plan_source,
                           tensor_gemm_source, schedule.shape, A, Bt);
  }
  if (k == nullptr) {
    schedule = schedule_gemm(
        sizeof(T) == 8 ? on->shapes.gemm_double : on->shapes.gemm_float, size,
        on->info.compute_units);
    k = portable_gemm_kernel(on, schedule.shape, A, Bt);
  }
  schedule.plan.mirror = upper == upper_half::mirror ? 1 : 0;

  const index parts = schedule.sliced_tiles() * schedule.plan.slices;
  const view<T> slices =
      allocate<T>(on, parts * schedule.shape.tile_m * schedule.shape.tile_n, 1);
  cl_mem workspace = parts > 0 ? slices.memory->buffer()() : nullptr;
  const index at_once = groups_at_once(schedule, size, on->info.compute_units);
  for (index first = 0; first < schedule.groups(); first += at_once) {
    schedule.plan.first = static_cast<cl_int>(first);
    launch(on, k, (std::min)(at_once, schedule.groups() - first), C, A, Bt,
           alpha, beta, schedule.plan, workspace);
  }
  if (parts > 0) gather_slices<T>(schedule, alpha, beta, C, workspace);
}

/** A B in fresh memory. */
template <typename T>
view<T> product(device* on, const view<T>& A, const view<T>& B,
                same<T> alpha = 1) {
  view<T> C = allocate<T>(on, A.rows, B.cols);
  gemm<T>(alpha, A, B, 0, C);
  return C;
}

/** C = A A^T: half the work of a product, and exactly symmetric. */
template <typename T>
void syrk(const view<T>& A, const view<T>& C) {
  if (A.cols == 0) return fill(C, 0);
  gemm<T>(1, A, A.transpose(), 0, C.lower(), upper_half::mirror);
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BLAS_GEMM_HPP_
