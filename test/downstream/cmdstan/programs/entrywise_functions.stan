// Stays on the device. Every entry-by-entry function of a matrix.
data { int N; matrix[N, N] D; }
parameters { real<lower=0> r; real c; }
model {
  matrix[N, N] U = 0.1 + 0.8 * exp(-D / r);
  target += sum(abs(U - 0.5) + sqrt(U) + cbrt(U) + inv(U) + inv_sqrt(U) + inv_square(U) + square(+U));
  target += sum(exp2(U) + expm1(U) + log(U) + log2(U) + log10(U) + log1p(U) + log1m(U) + log1p_exp(U));
  target += sum(logit(U) + inv_logit(U) + log_inv_logit(U) + log1m_inv_logit(U) + lgamma(U) + Phi(U));
  target += sum(sin(U) + cos(U) + tan(U) + asin(U) + acos(U) + atan(U) + sinh(U) + cosh(U) + tanh(U));
  target += mean(erf(U) - erfc(U) + floor(D) + ceil(D) + fmin(U, 0.5) + fmax(U, D) + hypot(U, c));
  target += sum(fma(U, c, D) + pow(r, D) + pow(U, U) + c ./ U + sqrt(D * r) + (D * r) .^ 2) / 10;
}
