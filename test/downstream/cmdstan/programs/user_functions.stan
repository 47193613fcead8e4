// Stays on the device. Arguments, results, overloads, recursion and early returns.
functions {
  matrix scaled(matrix A, real s) {
    if (s < 0) return A;
    return s * A;
  }
  vector scaled(vector v, real s) { return s * v; }
  matrix power_of(matrix A, int k) { return k == 1 ? A : A .* power_of(A, k - 1); }
  array[] matrix pair(data matrix D, real r) { return {exp(-D / r), D}; }
  real process_lpdf(vector y, array[] matrix parts) {
    for (k in 1:2) {
      if (k == 1) return multi_normal_lupdf(y | zeros_vector(rows(y)), add_diag(parts[k], 0.5));
    }
    return 0;
  }
  void penalise_lp(matrix A) { target += -mean(A); }
  int order_of(matrix A) { return rows(A); }
}
data { int N; matrix[N, N] D; vector[N] y; }
parameters { real<lower=0> r; real s; }
model {
  matrix[N, N] K = power_of(scaled(exp(-D / r), s), 3);
  scaled(y, s) ~ process(pair(D, r));
  penalise_lp(K);
  penalise_lp(scaled(D, s));
  target += order_of(K) + num_elements(K) + size(K) + cols(K');
}
