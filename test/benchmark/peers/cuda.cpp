// cuBLAS and cuSOLVER, called directly. Their memory and workspaces are set up
// beforehand; the copy that leaves the input intact is timed.
#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "test/benchmark/contest.hpp"

#if __has_include(<cusolverDn.h>)
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <cusolverDn.h>

namespace benchmark {
namespace {

template <typename Status>
void must(Status status) {
  if (static_cast<int>(status) != 0)
    throw std::runtime_error("a CUDA call failed with " +
                             std::to_string(status));
}

using memory = std::shared_ptr<double>;

memory reserve(std::size_t count) {
  void* data = nullptr;
  must(cudaMalloc(&data, (count + 2) * sizeof(double)));
  return {static_cast<double*>(data), cudaFree};
}

template <typename T>
struct basic_matrix {
  int rows;
  int cols;
  int ld;
  memory data;

  basic_matrix(Eigen::Index m, Eigen::Index n)
      : rows(static_cast<int>(m)),
        cols(static_cast<int>(n)),
        ld(padded(m)),
        data(reserve(size())) {}
  explicit basic_matrix(const MatrixXd& A) : basic_matrix(A.rows(), A.cols()) {
    if (A.size() > 0)
      must(cublasSetMatrix(rows, cols, sizeof(T), A.cast<T>().eval().data(),
                           rows, get(), ld));
  }
  std::size_t size() const { return static_cast<std::size_t>(ld) * cols; }
  T* get() const { return reinterpret_cast<T*>(data.get()); }
  void clear() const { must(cudaMemsetAsync(get(), 0, size() * sizeof(T))); }
  void take(const basic_matrix& A) const {
    must(cudaMemcpyAsync(get(), A.get(), size() * sizeof(T),
                         cudaMemcpyDeviceToDevice));
  }
  MatrixXd host() const {
    Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic> A(rows, cols);
    must(cublasGetMatrix(rows, cols, sizeof(T), get(), ld, A.data(), rows));
    return A.template cast<double>();
  }
};
using matrix = basic_matrix<double>;

struct handles {
  cublasHandle_t blas = nullptr;
  cusolverDnHandle_t solver = nullptr;
  handles() {
    must(cublasCreate(&blas));
    must(cusolverDnCreate(&solver));
  }
};

const handles& libraries() {
  static const handles made;
  return made;
}

constexpr auto lower = CUBLAS_FILL_MODE_LOWER;
constexpr auto plain = CUBLAS_OP_N;
constexpr auto stored = CUBLAS_DIAG_NON_UNIT;
constexpr double one = 1;
constexpr double zero = 0;

template <typename T, typename Call>
route timed(const char* name, const basic_matrix<T>& result, Call call) {
  return {name,
          [call] {
            call();
            must(cudaDeviceSynchronize());
          },
          [result, call] {
            call();
            return result.host();
          }};
}

std::vector<route> products(const problem& p) {
  cublasHandle_t blas = libraries().blas;
  const matrix A(p.A);
  const int m = p.transpose_a ? A.cols : A.rows;
  const int k = p.transpose_a ? A.rows : A.cols;
  const int n = p.kind != task::multiply
                    ? m
                    : static_cast<int>(p.transpose_b ? p.B.rows() : p.B.cols());
  const matrix C(m, n);
  const auto op = [](bool transposed) {
    return transposed ? CUBLAS_OP_T : plain;
  };
  const auto gemm = [&](const matrix& B, bool transpose_b) {
    return timed("cuBLAS gemm", C, [=, transpose_a = p.transpose_a] {
      must(cublasDgemm(blas, op(transpose_a), op(transpose_b), m, n, k, &one,
                       A.get(), A.ld, B.get(), B.ld, &zero, C.get(), C.ld));
    });
  };
  if (p.kind == task::multiply) return {gemm(matrix(p.B), p.transpose_b)};
  const route syrk = timed("cuBLAS syrk", C, [=, transpose_a = p.transpose_a] {
    must(cublasDsyrk(blas, lower, op(transpose_a), m, k, &one, A.get(), A.ld,
                     &zero, C.get(), C.ld));
  });
  if (p.transpose_a) return {syrk, gemm(A, false)};
  return {syrk};
}

std::vector<route> factorisations(const problem& p) {
  cublasHandle_t blas = libraries().blas;
  cusolverDnHandle_t solver = libraries().solver;
  const matrix A(p.A);
  const int n = A.rows;
  const int ld = A.ld;
  const matrix F(n, n);
  const matrix X(n, n);
  const matrix ones(MatrixXd::Ones(n, 1));

  std::array<int, 3> wanted{};
  std::size_t device_bytes = 0;
  std::size_t host_bytes = 0;
  must(cusolverDnDpotrf_bufferSize(solver, lower, n, F.get(), ld, &wanted[0]));
  must(cusolverDnDpotri_bufferSize(solver, lower, n, F.get(), ld, &wanted[1]));
  must(cusolverDnDgetrf_bufferSize(solver, n, n, F.get(), ld, &wanted[2]));
  must(cusolverDnXtrtri_bufferSize(solver, lower, stored, n, CUDA_R_64F,
                                   F.get(), ld, &device_bytes, &host_bytes));
  const int room = *std::max_element(wanted.begin(), wanted.end());
  const memory work = reserve(room + device_bytes / sizeof(double));
  const auto host_work = std::make_shared<std::vector<char>>(host_bytes + 1);
  const memory integers = reserve(n);
  const auto info = [integers] {
    return reinterpret_cast<int*>(integers.get());
  };

  const auto identity = [=] {
    X.clear();
    must(cublasDcopy(blas, n, ones.get(), 1, X.get(), ld + 1));
  };
  const auto potrf = [=] {
    F.take(A);
    must(cusolverDnDpotrf(solver, lower, n, F.get(), ld, work.get(), room,
                          info()));
  };
  if (p.kind == task::cholesky) return {timed("cuSOLVER potrf", F, potrf)};
  if (p.kind == task::triangular_inverse) {
    return {
        timed("cuSOLVER trtri", F,
              [=] {
                F.take(A);
                must(cusolverDnXtrtri(solver, lower, stored, n, CUDA_R_64F,
                                      F.get(), ld, work.get(), device_bytes,
                                      host_work->data(), host_bytes, info()));
              }),
        timed("cuBLAS trsm", X, [=] {
          identity();
          must(cublasDtrsm(blas, CUBLAS_SIDE_LEFT, lower, plain, stored, n, n,
                           &one, A.get(), ld, X.get(), ld));
        })};
  }
  if (p.kind == task::inverse_spd) {
    return {timed("cuSOLVER potrf, potri", F,
                  [=] {
                    potrf();
                    must(cusolverDnDpotri(solver, lower, n, F.get(), ld,
                                          work.get(), room, info()));
                  }),
            timed("cuSOLVER potrf, potrs", X, [=] {
              potrf();
              identity();
              must(cusolverDnDpotrs(solver, lower, n, n, F.get(), ld, X.get(),
                                    ld, info()));
            })};
  }
  const auto getrf = [=] {
    F.take(A);
    must(cusolverDnDgetrf(solver, n, n, F.get(), ld, work.get(), info() + 1,
                          info()));
  };
  if (p.kind == task::lu) return {timed("cuSOLVER getrf", F, getrf)};
  return {timed("cuSOLVER getrf, getrs", X, [=] {
    getrf();
    identity();
    must(cusolverDnDgetrs(solver, plain, n, n, F.get(), ld, info() + 1, X.get(),
                          ld, info()));
  })};
}

route in_float(const problem& p) {
  cusolverDnHandle_t solver = libraries().solver;
  const basic_matrix<float> A(p.A),
      B(p.kind == task::inverse_float ? MatrixXd::Identity(A.rows, A.rows)
                                      : p.B),
      F(A.rows, A.rows), X(A.rows, A.rows);
  const int n = A.rows, ld = A.ld;
  if (p.kind == task::multiply_float) {
    return timed("cuBLAS gemm", X, [=] {
      const float alpha = 1, beta = 0;
      must(cublasSgemm(libraries().blas, plain, plain, n, n, n, &alpha, A.get(),
                       ld, B.get(), ld, &beta, X.get(), ld));
    });
  }
  int for_llt = 0, for_lu = 0;
  must(cusolverDnSpotrf_bufferSize(solver, lower, n, F.get(), ld, &for_llt));
  must(cusolverDnSgetrf_bufferSize(solver, n, n, F.get(), ld, &for_lu));
  const basic_matrix<float> work(std::max(for_llt, for_lu), 1);
  const basic_matrix<int> info(n + 1, 1);
  if (p.kind == task::cholesky_float) {
    return timed("cuSOLVER potrf", F, [=] {
      F.take(A);
      must(cusolverDnSpotrf(solver, lower, n, F.get(), ld, work.get(), for_llt,
                            info.get()));
    });
  }
  const auto getrf = [=] {
    F.take(A);
    must(cusolverDnSgetrf(solver, n, n, F.get(), ld, work.get(), info.get() + 1,
                          info.get()));
  };
  if (p.kind == task::lu_float) return timed("cuSOLVER getrf", F, getrf);
  return timed("cuSOLVER getrf, getrs", X, [=] {
    getrf();
    X.take(B);
    must(cusolverDnSgetrs(solver, plain, n, n, F.get(), ld, info.get() + 1,
                          X.get(), ld, info.get()));
  });
}

route qr(const problem& p) {
  cusolverDnHandle_t solver = libraries().solver;
  const matrix A(p.A), F(A.rows, A.cols);
  const memory tau = reserve(A.cols), info = reserve(1);
  int for_r = 0, for_q = 0;
  must(cusolverDnDgeqrf_bufferSize(solver, A.rows, A.cols, F.get(), F.ld,
                                   &for_r));
  must(cusolverDnDorgqr_bufferSize(solver, A.rows, A.cols, A.cols, F.get(),
                                   F.ld, tau.get(), &for_q));
  const memory work = reserve(std::max(for_r, for_q));
  const bool with_q = p.kind == task::qr_q;
  return timed(with_q ? "cuSOLVER geqrf, orgqr" : "cuSOLVER geqrf", F, [=] {
    int* status = reinterpret_cast<int*>(info.get());
    F.take(A);
    must(cusolverDnDgeqrf(solver, A.rows, A.cols, F.get(), F.ld, tau.get(),
                          work.get(), for_r, status));
    if (with_q)
      must(cusolverDnDorgqr(solver, A.rows, A.cols, A.cols, F.get(), F.ld,
                            tau.get(), work.get(), for_q, status));
  });
}

route syevd(const problem& p) {
  cusolverDnHandle_t solver = libraries().solver;
  const matrix A(p.A), F(A.rows, A.cols), values(A.rows, 1);
  const bool vectors = p.kind == task::eigenvectors;
  const auto job =
      vectors ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR;
  int size = 0;
  must(cusolverDnDsyevd_bufferSize(solver, job, lower, A.rows, F.get(), F.ld,
                                   values.get(), &size));
  const memory work = reserve(size), info = reserve(1);
  return timed("cuSOLVER syevd", vectors ? F : values, [=] {
    F.take(A);
    must(cusolverDnDsyevd(solver, job, lower, A.rows, F.get(), F.ld,
                          values.get(), work.get(), size,
                          reinterpret_cast<int*>(info.get())));
  });
}

route gesvdp(const problem& p) {
  cusolverDnHandle_t solver = libraries().solver;
  const matrix A(p.A), F(A.rows, A.cols), U(A.rows, A.cols), V(A.cols, A.cols),
      values(A.cols, 1);
  const auto with_problem = [=](auto call, auto... rest) {
    must(call(solver, nullptr, CUSOLVER_EIG_MODE_VECTOR, 1, A.rows, A.cols,
              CUDA_R_64F, F.get(), F.ld, CUDA_R_64F, values.get(), CUDA_R_64F,
              U.get(), U.ld, CUDA_R_64F, V.get(), V.ld, CUDA_R_64F, rest...));
  };
  std::size_t device_bytes = 0, host_bytes = 0;
  with_problem(cusolverDnXgesvdp_bufferSize, &device_bytes, &host_bytes);
  const memory work = reserve(device_bytes / sizeof(double)), info = reserve(1);
  const auto host_work = std::make_shared<std::vector<char>>(host_bytes + 1);
  return timed("cuSOLVER gesvdp", V, [=] {
    double perturbation = 0;
    F.take(A);
    with_problem(cusolverDnXgesvdp, work.get(), device_bytes, host_work->data(),
                 host_bytes, reinterpret_cast<int*>(info.get()), &perturbation);
  });
}

/** Items side by side without padding, and the array of their addresses. */
struct items {
  matrix all;
  memory addresses;

  items(const MatrixXd& A, int count)
      : all(A.reshaped().eval()), addresses(reserve(count)) {
    std::vector<double*> starts(count);
    for (int i = 0; i < count; ++i)
      starts[i] = all.get() + A.size() / count * i;
    must(cudaMemcpy(get(), starts.data(), count * sizeof(double*),
                    cudaMemcpyHostToDevice));
  }
  double** get() const { return reinterpret_cast<double**>(addresses.get()); }
};

route batched(const problem& p) {
  cublasHandle_t blas = libraries().blas;
  cusolverDnHandle_t solver = libraries().solver;
  const int n = static_cast<int>(p.A.rows()), count = p.count;
  const MatrixXd& like = p.kind == task::triangular_solve ? p.B : p.A;
  const items A(p.A, count), B(p.B, count), F(p.A, count), X(like, count);
  const memory integers = reserve(static_cast<std::size_t>(n + 1) * count);
  const char* name = p.kind == task::multiply   ? "cuBLAS gemm"
                     : p.kind == task::cholesky ? "cuSOLVER potrf"
                     : p.kind == task::inverse  ? "cuBLAS getrf, getri"
                                                : "cuSOLVER potrs";
  route r = timed(name, X.all, [=, kind = p.kind] {
    int* info = reinterpret_cast<int*>(integers.get());
    if (kind == task::multiply) {
      must(cublasDgemmStridedBatched(
          blas, plain, plain, n, n, n, &one, A.all.get(), n, n * n, B.all.get(),
          n, n * n, &zero, X.all.get(), n, n * n, count));
    } else if (kind == task::cholesky) {
      X.all.take(A.all);
      must(cusolverDnDpotrfBatched(solver, lower, n, X.get(), n, info, count));
    } else if (kind == task::inverse) {
      F.all.take(A.all);
      must(cublasDgetrfBatched(blas, n, F.get(), n, info + count, info, count));
      must(cublasDgetriBatched(blas, n, F.get(), n, info + count, X.get(), n,
                               info, count));
    } else {
      X.all.take(B.all);
      must(cusolverDnDpotrsBatched(solver, lower, n, 1, A.get(), n, X.get(), n,
                                   info, count));
    }
  });
  r.result = [column = r.result, n] {
    return MatrixXd(column().reshaped(n, Eigen::AutoSize));
  };
  return r;
}

std::vector<route> routes(const problem& p) {
  int devices = 0;
  if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) return {};
  if (is_float(p.kind)) return {in_float(p)};
  if (p.count > 0) return {batched(p)};
  if (p.kind == task::multiply || p.kind == task::multiply_transpose)
    return products(p);
  if (p.kind == task::qr_r || p.kind == task::qr_q) return {qr(p)};
  if (p.kind == task::eigenvalues || p.kind == task::eigenvectors)
    return {syevd(p)};
  if (p.kind == task::svd) return {gesvdp(p)};
  if (p.kind != task::triangular_solve) return factorisations(p);
  const matrix A(p.A);
  const matrix b(p.B);
  const matrix x(p.B);
  if (b.cols > 1) {
    return {timed("cuBLAS trsm", x, [=] {
      x.take(b);
      must(cublasDtrsm(libraries().blas, CUBLAS_SIDE_LEFT, lower, plain, stored,
                       b.rows, b.cols, &one, A.get(), A.ld, x.get(), x.ld));
    })};
  }
  return {timed("cuBLAS trsv", x, [=] {
    x.take(b);
    must(cublasDtrsv(libraries().blas, lower, plain, stored, A.rows, A.get(),
                     A.ld, x.get(), 1));
  })};
}

const bool entered = enter("cuda", routes);

}  // namespace
}  // namespace benchmark
#endif
