// `part` picks one. All work in a part that is marked "device" must run there.
// Text that looks like code: Eigen::Matrix<local_scalar_t__,-1,-1> K = stan::math::cholesky_decompose(A); }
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
data { int part, N, P; matrix[N, N] D; matrix[N, P] X; vector[N] y; array[N] int order; }
transformed data {
  matrix[N, N] W = add_diag(exp(-D), -1);
  matrix[N, N] degrees = diag_matrix(W * ones_vector(N));
}
parameters { real<lower=0> a, r; real c; vector[N] v; matrix[part == 7 ? N : 0, N] free; }
model {
  // add_diag is not traced, so what uses K takes the functions of whole matrices.
  matrix[N, N] K = add_diag(exp(-D / r), 0);
  if (part == 1) {  // device: every entry-by-entry function
    matrix[N, N] U = 0.1 + 0.8 * K;
    target += sum(abs(U - 0.5) + sqrt(U) + cbrt(U) + inv(U) + inv_sqrt(U) + inv_square(U) + square(U));
    target += sum(exp2(U) + expm1(U) + log(U) + log2(U) + log10(U) + log1p(U) + log1m(U) + log1p_exp(U));
    target += sum(logit(U) + inv_logit(U) + log_inv_logit(U) + log1m_inv_logit(U) + lgamma(U) + Phi(U));
    target += sum(sin(U) + cos(U) + tan(U) + asin(U) + acos(U) + atan(U) + sinh(U) + cosh(U) + tanh(U));
    target += mean(erf(U) - erfc(U) + floor(D) + ceil(D) + fmin(U, 0.5) + fmax(U, D) + hypot(U, c));
    target += sum(fma(U, c, K) + pow(r, D) + pow(U, U) + c ./ U + U ./ a + sqrt(D * r) + (D * r) .^ 2) / 10;
    target += sum(fmin(a / 2, U) + fmax(a / 2, U) .* -K);
  } else if (part == 2) {  // device: products, quadratic forms and stacked matrices
    matrix[N, N] G = (v * y' + rep_matrix(v, N) - rep_matrix(v', N) .* K) / N;
    matrix[N, N] Q = G * K' + crossprod(G) - tcrossprod(G) + multiply_lower_tri_self_transpose(G)
                     + quad_form(G, K) + quad_form_sym(K, G) + quad_form_diag(G, v)
                     + symmetrize_from_lower_tri(G) + to_matrix(G) + rep_matrix(c, N, N);
    target += y' * Q * v + quad_form_sym(K, v) + trace(Q) + trace_quad_form(G, K) + trace_quad_form(G, v)
              + trace_gen_quad_form(G, K, G');
    target += rows_dot_self(G)' * y + columns_dot_self(G) * y + rows_dot_product(G, K)' * v
              + columns_dot_product(G, D) * v;
    target += sum(append_row(G, v') * append_col(y, K)) + sum(square(append_col(G, append_row(K, G)[2:N + 1])))
              + sum(block(Q, 2, 1, N - 1, N - 2) .^ 2);
  } else if (part == 3) {  // device: solves, inverses and determinants
    matrix[N, N] S = K + diag_matrix(exp(v));
    matrix[N, N] G = add_diag(diag_post_multiply(S, v) / N, 1);
    matrix[N, N] L = cholesky_decompose(S);
    target += y' * (G \ v) + (v' / G) * y + sum(G \ S) + sum(S / G) + sum(inverse(G) * v);
    target += y' * mdivide_left_spd(S, v) + mdivide_right_spd(v', S) * y + sum(mdivide_left_spd(S, G))
              + sum(mdivide_right_spd(G, S)) + y' * inverse_spd(S) * v;
    target += y' * mdivide_left_tri_low(L, v) + mdivide_right_tri_low(v', G) * y
              + sum(mdivide_left_tri_low(G, S)) + sum(mdivide_right_tri_low(S, L)) + y' * chol2inv(L) * v;
    target += determinant(G) + log_determinant(G) + log_determinant_spd(S) + sum(log(diagonal(L)));
  } else if (part == 4) {  // device: QR factors, eigenvalues and singular values
    matrix[N, P] A = K * X + X;
    vector[P] b = v[:P];
    y ~ normal(qr_thin_Q(A) * b, 1);
    target += sum(qr_thin_R(A) * b) + sum(qr_thin_R(A') * y) + dot_product(eigenvalues_sym(K), y)
              + dot_product(singular_values(A), b) + sum(eigenvalues_sym(D) .^ 2) / N;
  } else if (part == 5) {  // device: entries, rows, columns and blocks, read and written
    matrix[N, N] A = diag_pre_multiply(v, K);
    matrix[2 * N, 2 * N] big = rep_matrix(0, 2 * N, 2 * N);
    for (n in 1:N) target += A[n, n] * y[n] + A[n, 3] + A[2][n];
    target += A[4] * y + A[5, 2:4] * y[2:4] + y' * A[:, 1] + sum(A[order, 2]) + A[1:2, 1:2][2, 1];
    target += row(A, 2) * col(A, 3) + sub_row(A, 2, 3, 4) * sub_col(A, 5, 1, 4);
    big[:N, :N] = A;
    big[N + 1:, N + 1:] = A' + D;
    big[1:N, N + 1:2 * N] = D;
    big[2] = append_row(v, y)';
    big[:, 3] = append_row(y, v);
    target += quad_form(big, append_row(v, y)) + y' * A[order, order] * v + sum(A[2:, order[1:N - 1]] .^ 2);
  } else if (part == 6) {  // device: matrices that read themselves, and that change after use
    matrix[N, N] A = add_diag(K, 1);
    matrix[N, N] B = A;
    matrix[N, N] L = cholesky_decompose(A);
    matrix[N, N] C = D;
    target += y' * A * v;
    for (n in 1:N) A[n, n] *= exp(v[n]);
    target += y' * A * v + y' * B * v;
    A = A * A' / N;
    A = diag_pre_multiply(v, A)';
    A -= A';
    A[1:N - 1, :] = A[2:N, :];
    B .*= B;
    B = B;
    L[1, 1] += 1;
    C[2, 2] = r;
    y ~ multi_normal_cholesky(v, L);
    target += y' * (A + B + C) * v + sum(D * v);
  } else if (part == 7) {  // where a function reads one half, the gradient goes where Stan sends it
    // Symmetric in value, but not as a function.
    matrix[N, N] A = add_diag(exp(-D), 1) + 1e-10 * free;
    vector[N] half = y / 2;
    target += 1e8 * (sum(cholesky_decompose(A) * y) + y' * mdivide_left_spd(A, half) + log_determinant_spd(A)
                     + y' * inverse_spd(A) * half + multi_normal_lpdf(y | half, A)
                     + multi_normal_cholesky_lpdf(y | half, cholesky_decompose(A))
                     + multi_normal_cholesky_lpdf(y | half, A) + multi_normal_prec_lpdf(y | half, A));
  } else if (part == 8) {  // device: a spatial precision matrix, and a spatial lag's determinant
    real alpha = inv_logit(c);
    matrix[N, N] A = identity_matrix(N) - alpha / N * W;
    v ~ multi_normal_prec(zeros_vector(N), a * (degrees - alpha * W));
    target += log_determinant(A) + normal_lpdf(A * y | v, 1);
  } else if (part == 9) {  // device: arguments, results, overloads, recursion and early returns
    matrix[N, N] A = power_of(scaled(K, c), 3);
    scaled(y, c) ~ process(pair(D, r));
    penalise_lp(A);
    penalise_lp(scaled(D, c));
    target += order_of(A) + num_elements(A) + size(A) + cols(A');
  } else if (part == 10) {  // names that the rewriter or OpenCL C also uses
    /* for (i in 1:N) for (j in 1:N) { K[i, j] = 0; class log_prob_impl { */
    real host = r, gpu = a, x0 = c;
    matrix[N, N] grid = exp(-D / host), kernel, call;
    print("stan::math::exp(grid); /* } // ", grid[1:2, 1:2], " current_statement__ = 3; 'x', line 9 \ ");
    for (at in 1:N) for (field in 1:N) kernel[at, field] = gpu * grid[at, field] + x0 * 1e-3 + .5;
    call = kernel;
    target += y' * call * y;
  } else if (part == 11) {  // device: a Kronecker GP, a polar factor and pseudo-inverses, whatever the vectors' signs
    matrix[N, N] Q = eigenvectors_sym(K);
    vector[N] e = eigenvalues_sym(K);
    matrix[N, N] variances = e * e' + 0.1;
    matrix[N, P] A = K * X + X;
    matrix[P, N] At = A';
    vector[P] b = v[:P];
    target += -sum(square(Q' * D * Q) ./ variances + log(variances)) / 2;
    y ~ normal(svd_U(A) * svd_V(A)' * b, 1);
    b ~ normal(generalized_inverse(A) * y, 1);
    y ~ normal(generalized_inverse(At) * b + generalized_inverse(K) * y, 1);
  }
}
