// Stays on the device. Products, quadratic forms and stacked matrices.
data { int N; matrix[N, N] D; vector[N] y; }
parameters { real<lower=0> r; vector[N] v; }
model {
  matrix[N, N] S = exp(-D / r);
  matrix[N, N] G = (v * y' + rep_matrix(v, N) - rep_matrix(v', N) .* S) / N;
  matrix[N, N] P = G * S' + crossprod(G) - tcrossprod(G) + multiply_lower_tri_self_transpose(G)
                   + quad_form(G, S) + quad_form_sym(S, G) + quad_form_diag(G, v)
                   + symmetrize_from_lower_tri(G) + to_matrix(G);
  target += y' * P * v + quad_form_sym(S, v) + trace(P) + trace_quad_form(G, S) + trace_quad_form(G, v)
            + trace_gen_quad_form(G, S, G');
  target += rows_dot_self(G)' * y + columns_dot_self(G) * y + rows_dot_product(G, S)' * v
            + columns_dot_product(G, D) * v;
  target += sum(append_row(G, v') * append_col(y, S)) + sum(square(append_col(G, append_row(S, G)[2:N + 1])))
            + sum(block(P, 2, 1, N - 1, N - 2) .^ 2);
}
