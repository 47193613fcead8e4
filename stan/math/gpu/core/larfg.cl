R"=====(
// The reflector I - tau v v^T, with v = (1, x scale), that takes the column (alpha, x) to
// (beta, 0). `squares` is x^T x. The matrix's columns began with entries near 1, so an x
// whose squares underflow counts as zero.
typedef struct {
  real beta, tau, scale;
} reflector;

HELPER reflector larfg(real alpha, real squares) {
  reflector h = {-alpha, 2, 0};
  if (squares > (REAL_BYTES == 8 ? ldexp((real)1, -960) : ldexp((real)1, -90))) {
    h.beta = -copysign(sqrt(alpha * alpha + squares), alpha);
    h.tau = (h.beta - alpha) / h.beta;
    h.scale = 1 / (alpha - h.beta);
  }
  return h;
}
)====="
