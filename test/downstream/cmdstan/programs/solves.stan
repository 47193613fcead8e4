// Stays on the device. Solves, inverses and determinants.
data { int N; matrix[N, N] D; vector[N] y; }
parameters { real<lower=0> r; vector[N] v; }
model {
  matrix[N, N] S = add_diag(exp(-D / r), 1);
  matrix[N, N] G = add_diag(diag_post_multiply(S, v) / N, 1);
  matrix[N, N] L = cholesky_decompose(S);
  target += y' * (G \ v) + (v' / G) * y + sum(G \ S) + sum(S / G) + sum(inverse(G) * v);
  target += y' * mdivide_left_spd(S, v) + mdivide_right_spd(v', S) * y + sum(mdivide_left_spd(S, G))
            + sum(mdivide_right_spd(G, S)) + y' * inverse_spd(S) * v;
  target += y' * mdivide_left_tri_low(L, v) + mdivide_right_tri_low(v', G) * y
            + sum(mdivide_left_tri_low(G, S)) + sum(mdivide_right_tri_low(S, L)) + y' * chol2inv(L) * v;
  target += determinant(G) + log_determinant(G) + log_determinant_spd(S) + sum(log(diagonal(L)));
}
