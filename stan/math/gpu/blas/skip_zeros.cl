R"=====(
// alpha (A B)(i, j), from only the terms that both bands hold.
HELPER real band_product(matrix A, matrix B, int i, int j, real alpha) {
  const int first = max(0, max(i + A.low, j - B.high));
  const int last = min(A.cols - 1, min(i + A.high, j - B.low));
  real sum = 0;
  int k = first;
  for (; k + 7 <= last && !isnan(sum); k += 8) {
#pragma unroll
    for (int e = 0; e < 8; ++e) sum = fma(*at(A, i, k + e), *at(B, k + e, j), sum);
  }
  for (; k <= last && !isnan(sum); ++k) sum = fma(*at(A, i, k), *at(B, k, j), sum);
  return alpha * sum;
}
)====="
