R"=====(
// One round of the one-sided Jacobi method. A group takes a pair of columns of W, and rotates
// them so that their first `rows` entries are orthogonal. The pairs are those of a round-robin
// tournament. Row k of `state` is about column k.

#define LENGTH 0   // when last measured; 0 for a column that counts as zero
#define NOISE 1    // the length that rounding alone may have given it
#define ROTATED 2  // 1 if a rotation has changed it

#define MOST_EXPONENT (REAL_BYTES == 8 ? 1023 : 127)

// A power of two that keeps the squares of a column in range, even if it has shrunk a lot.
HELPER real scale_for(real size) {
  return ldexp((real)1, min(MOST_EXPONENT / 4 - ilogb(size), MOST_EXPONENT));
}

KERNEL jacobi_round(int first_group, __global real* w_buffer, layout w_layout, int rows,
                    __global real* state_buffer, layout state_layout, int turn, real tolerance) {
  __local real partial[3 * GROUP];
  const matrix W = dense(view(w_buffer, w_layout), false), state = view(state_buffer, state_layout);
  const int ring = (W.cols - 1) | 1, pair = first_group + get_group_id(0);
  const int p = modulo(turn + pair, ring);
  const int q = min(pair == 0 ? ring : modulo(turn + ring - pair, ring), W.cols);
  // With an odd number of columns, one has no partner.
  const real old_p = *at(state, p, LENGTH), old_q = q < W.cols ? *at(state, q, LENGTH) : 0;
  const real noise_p = *at(state, p, NOISE), noise_q = q < W.cols ? *at(state, q, NOISE) : 0;
  const real scale_p = old_p > 0 ? scale_for(old_p) : 0, scale_q = old_q > 0 ? scale_for(old_q) : 0;

  real sums[3] = {0, 0, 0}, errors[3] = {0, 0, 0};
  for (int i = ITEM; i < rows; i += GROUP) {
    const real x = scale_p * *at(W, i, p), y = q < W.cols ? scale_q * *at(W, i, q) : 0;
    add_product(sums, errors, x, x);
    add_product(sums + 1, errors + 1, y, y);
    add_product(sums + 2, errors + 2, x, y);
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
  group_sums(sums, 3, partial);
  const real root_p = sqrt(partial[0]), root_q = sqrt(partial[GROUP]);
  const real length_p = root_p > noise_p * scale_p ? root_p / scale_p : 0;
  const real length_q = root_q > noise_q * scale_q ? root_q / scale_q : 0;
  if (ITEM == 0) {
    *at(state, p, LENGTH) = length_p;
    if (q < W.cols) *at(state, q, LENGTH) = length_q;
  }
  if (length_p == 0 || length_q == 0) return;

  // The tangent of the smaller of the two angles that would do.
  const real cosine = partial[2 * GROUP] / root_p / root_q;
  const real ratio = fmin(length_p, length_q) / fmax(length_p, length_q);
  const real gap = (1 - ratio) * (1 + ratio), overlap = 2 * cosine * ratio;
  const real t = (length_p >= length_q ? overlap : -overlap) / (gap + hypot(gap, overlap));
  if (fabs(cosine) <= tolerance || t == 0) return;

  const real c = 1 / sqrt(1 + t * t), s = c * t, half_tangent = s / (1 + c);
  for (int i = ITEM; i < W.rows; i += GROUP) {
    const real x = *at(W, i, p), y = *at(W, i, q);
    *at(W, i, p) = x + s * (y - half_tangent * x);
    *at(W, i, q) = y - s * (x + half_tangent * y);
  }
  if (ITEM == 0) {
    *at(state, p, NOISE) = hypot(c * noise_p, s * noise_q);
    *at(state, q, NOISE) = hypot(s * noise_p, c * noise_q);
    *at(state, p, ROTATED) = 1;
  }
}
)====="
