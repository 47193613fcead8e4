// `part` picks one. All work in a part that is marked "device" must run there.
functions {
  real matern(real d, real r) {
    if (d == 0) return 1;
    real s = sqrt(3) * d / r;
    if (s > 9) return 0;
    else return (1 + s) * exp(-s);
  }
  matrix by_distances(matrix D, real a, real r, real jitter) {
    int N = dims(D)[1];
    matrix[N, N] K;
    for (i in 1:(N - 1)) {
      K[i, i] = a + jitter;
      for (j in (i + 1):N) {
        K[i, j] = a * exp(-r * square(D[i, j]));
        K[j, i] = K[i, j];
      }
    }
    K[N, N] = a + jitter;
    return K;
  }
  matrix by_points(array[] vector x, real alpha, vector rho, real jitter) {
    int N = size(x);
    matrix[N, N] K;
    for (i in 1:N) {
      for (j in 1:(i - 1)) {
        K[i, j] = square(alpha) * exp(-0.5 * dot_self((x[i] - x[j]) ./ rho));
        K[j, i] = K[i, j];
      }
      K[i, i] = square(alpha) + jitter;
    }
    return K;
  }
  real share(array[] real y, int first, int last, matrix L, vector z) {
    return normal_lpdf(y | L[first:last] * z, 1);
  }
  vector decay(real t, vector state, matrix A) { return -A[1:2, 1:2] * state; }
}
data {
  int part, N, M; matrix[N, N] D; array[N, N] real D_array; array[2] matrix[N, N] DD; array[N] real x;
  array[M] real x_new; array[N] vector[2] points; vector[N] y; array[N] int order, neighbours;
}
transformed data {
  array[2, 2] tuple(matrix[N, N], int) nested;
  complex_matrix[2, 2] unused;
  nested[1, 2] = (D, 1);
}
parameters {
  real<lower=0> a, r; real<lower=0, upper=1> phi; vector[N] v; matrix[part == 3 ? N : 0, 2] latent;
  cholesky_factor_corr[3] small;
}
model {
  if (part == 1) {  // device: squares, rectangles and bands, with branches and locals
    matrix[N, N] A, B, C = rep_matrix(0, N, N);
    matrix[N, M] R;
    vector[N] scale = exp(v);
    for (j in 1:N) {
      for (i in 1:N) {
        A[i, j] = a * matern(D[i, j], r) + (i == j ? 0.3 : 0) + phi^abs(i - j) + (i + j) %/% 7;
      }
    }
    for (i in 1:N) {
      real s = scale[i] * 2;
      for (j in 1:i) {
        real d = D_array[i][j];
        if (d > 1 && j > 2) d = d / 2;
        if (i == j) {
          B[i, i] = s;
        } else {
          B[i, j] = s * scale[j] * log(d) / d + distance(points[i], points[j]);
          B[j, i] = -B[i, j];
        }
      }
      B[i, i] += a;
    }
    for (i in 2:N) for (j in max(1, i - 3):min(N, i + 2)) C[i, j] += A[j, i] * r;
    for (i in 1:N) for (j in 1:N) if (i != j && !(i < j - 3) && (i <= 2 * j || D[i, j] >= 2)) C[i, j] += a * step(D[i, j] - 1);
    for (i in 1:rows(R)) for (j in 1:cols(R)) R[i, j] = exp(-(x[i] - x_new[j])^2 / r) / rows(R);
    target += y' * (A + B + C) * scale + sum(y' * R);
  } else if (part == 2) {  // device: mirrored triangles
    y ~ multi_normal(zeros_vector(N), by_distances(D, a, r, 0.2) + by_points(points, a, exp(v[:2]), 0.1));
  } else if (part == 3) {  // device: pairs of points
    matrix[N, N] A;
    for (i in 1:N) {
      for (j in 1:N) {
        A[i, j] = dot_product(latent[i], points[j]) - squared_distance(points[j], points[i])
                  + sum(abs(a * (latent[i] - latent[j])));
      }
    }
    target += quad_form(A, y);
  } else if (part == 4) {  // device: guards that keep a value of one index finite, or smooth
    matrix[N, N] A, B = rep_matrix(0, N, N);
    vector[N] some_zero = v .* to_vector(neighbours);
    for (i in 1:N) for (j in 1:N) A[i, j] = j <= neighbours[i] ? a / neighbours[i] : 0;
    for (i in 1:N) for (j in 1:N) if (some_zero[i] > 0) A[i, j] += sqrt(some_zero[i]) * D[i, j];
    for (i in 1:N) for (j in 1:N) if (neighbours[j] > 0 && i > 1) A[i, j] += exp(-a / neighbours[j]);
    for (i in 1:N) for (j in 1:N) if (i + j < 0) A[i, j] = sqrt(a - a) + a / (N - N);
    for (i in 1:N) for (j in 1:neighbours[i]) B[i, j] = r / neighbours[i] + N %/% neighbours[i] * D[i, j];
    for (i in 1:N) for (j in (i > 2 ? 6 : 1):(i > 2 ? N : 3)) B[i, j] += r / (j - 4) + N %/% (j - 5);
    target += quad_form(A + B, y);
  } else if (part == 5) {  // device: arrays of matrices, indexed, sliced and copied
    array[3] matrix[N, N] K;
    array[2, 2] matrix[N, N] table;
    for (g in 1:3) {
      for (i in 1:N) for (j in 1:N) K[g, i, j] = exp(-DD[1, i, j] / exp(v[g]));
      for (i in 1:N) K[g][i, i] += 0.5;
    }
    table[1] = K[2:3];
    table[2, :] = DD;
    table[2, 2] = K[1] + K[2];
    K[{3, 1}] = table[1];
    for (g in 1:3) y ~ multi_normal(zeros_vector(N), K[g]);
    for (A in table[2]) target += mean(A) * r;
    target += sum(K[:, 1, 2]) + size(K) + num_elements(table) + dims(table)[3] + sum(K[2, 3]);
  } else if (part == 6) {  // loops whose turns depend on each other
    matrix[N, N] A, B, C = a * D;
    real total = 0;
    for (i in 1:N) for (j in 1:N) A[i, j] = i == j ? 2 : 0.1 * Phi_approx(D[i, j] * r) / N;
    for (i in 1:N) {
      for (j in 1:N) {
        B[i, j] = a * i + j;
        B[j, i] = B[i, j];
      }
    }
    for (i in 2:N) for (j in 2:N) C[i, j] += 0.3 * C[i - 1, j - 1];
    for (i in 1:N) {
      for (j in 1:N) {
        total += C[i, j];
        C[i, j] = sin(total);
      }
    }
    // What a condition guards must not fail.
    for (i in 1:N) for (j in 1:N) if (i > j) C[i, j] += N %/% (i - 1);
    for (i in 1:N) for (j in 1:N) if (j < i) C[i, j] += y[j + 1] * log(a * (i - 1));
    for (i in 1:N) for (j in 1:N) if (j < i) C[i, j] += falling_factorial(a * (i - 1) / N, 2);
    y ~ multi_normal(zeros_vector(N), A);
    target += quad_form(B + C, y);
  } else if (part == 7) {  // functions with no device version, between some that have one
    matrix[N, N] K = add_diag(exp(-D / r), 1);
    matrix[N, N] E = matrix_exp(-K / N);
    tuple(matrix[N, N], real) both = (K, r);
    complex_matrix[N, N] Z = K;
    target += y' * (E * K) * y + max(K) + sum(both.1 * E * nested[1, 2].1);
    target += sum(get_real(Z)) + sum(to_vector(K')) + sum(K[3:2]) + sum(small * [[1, r], [2, 3], [4, 5]]);
    K[1, 2] = 0.1;
    K[order, 1] = y;
    for (entry in K) target += square(entry);
    for (n in 1:N) target += (E * K)[n] * y / N;
    target += sum(r > 1 ? K : D);
  } else if (part == 8) {  // reduce_sum, an ODE and a profile, each given a matrix from the device
    matrix[N, N] L;
    profile("factor") { L = exp(-D / r); }
    target += reduce_sum(share, to_array_1d(y), 3, L, v) + share(to_array_1d(y), 1, N, L, v);
    target += sum(ode_rk45_tol(decay, v[1:2], 0, {1.0}, 1e-12, 1e-12, 10000, L)[1]);
  } else if (part == 9) {  // device: special functions
    matrix[N, N] A, B, C, P = inv_logit(sin(D) * a);
    for (i in 1:N) {
      for (j in 1:N) {
        real p = P[i, j];
        A[i, j] = acosh(1 + p) + asinh(p) + atanh(p) + atan2(p, r) + inv_cloglog(p) + inv_Phi(p) + lmultiply(a, p)
                  + log1m_exp(-p) + log_diff_exp(1 + r, p) + log_sum_exp(p, a) + log_mix(phi, p, r)
                  + round(3 * p) + trunc(3 * p) + is_nan(p) + is_inf(p);
      }
    }
    for (i in 1:N) {
      for (j in 1:N) {
        real p = P[i, j];
        B[i, j] = digamma(p) + trigamma(p) + tgamma(p) + lbeta(p, a) + lchoose(2 + r, p) + owens_t(p, a)
                  + gamma_p(2, p) + gamma_q(3, p) + inc_beta(2, 3, p);
      }
    }
    for (i in 1:N) {
      for (j in 1:N) {
        real p = P[i, j];
        C[i, j] = bessel_first_kind(1, p) + bessel_second_kind(0, p) + modified_bessel_first_kind(2, p)
                  + modified_bessel_second_kind(1, p) + log_modified_bessel_first_kind(1.5, p);
      }
    }
    target += quad_form(A + B + C, y);
  }
}
