R"=====(
// alpha (A B)(i, j), from only the terms that both bands hold.
HELPER real band_product(matrix A, matrix B, int i, int j, real alpha) {
  const int first = max(0, max(i + A.low, j - B.high));
  const int last = min(A.cols - 1, min(i + A.high, j - B.low));
  real sum = 0;
  for (int k = first; k <= last && !isnan(sum); ++k)
    sum = fma(*at(A, i, k), *at(B, k, j), sum);
  return alpha * sum;
}
)====="
