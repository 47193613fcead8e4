R"=====(
// One step of bulge chasing, which takes a symmetric matrix with BAND diagonals below
// the main one to tridiagonal form, in its lower half A.
//
// Sweep s clears column s. Its step t has the BAND rows from s + 1 + t BAND, in which
// D is the diagonal block and B the block to its left; in step 0, B is column s alone.
// The last step's reflector, applied from the right, fills B. This step's clears B's
// first column, and the later sweeps clear the rest.
//
// A step shares rows with steps t and t + 1 of the sweep before, and must follow them.

// Columns of chase_memory. X is B's first column, as the last reflector leaves it.
enum { OF_B = 0, OF_D = BAND, Y = 2 * BAND, X, COLUMNS };

// B becomes B - y u^T - v z^T, and D becomes D - v w^T - w v^T.
typedef struct {
  real column[COLUMNS][BAND + 1];
  real dot[COLUMNS];  // each column times X, without their first entries
  real u[BAND], v[BAND], z[BAND], w[BAND];
} chase_memory;

HELPER real times_v(const __local chase_memory* m, int c, reflector h) {
  return m->column[c][0] + h.scale * m->dot[c];
}

// Column t of `reflectors` passes step t's v, and then its tau, to the next step.
HELPER void chase(matrix A, matrix reflectors, int sweep, int step, __local chase_memory* m) {
  const int top = sweep + 1 + step * BAND;
  const matrix D = corner(A, top, top);
  matrix B = corner(A, top, step > 0 ? top - BAND : sweep);
  B.cols = step > 0 ? BAND : 1;

  // The loads come first, so that the step waits for memory once.
  enum { share = (BAND * BAND - 1) / GROUP + 1, share_of_u = (BAND - 1) / GROUP + 1 };
  const real last_tau = step > 0 ? *at(reflectors, BAND, step - 1) : 0;
  real u[share_of_u], of_b[share], of_d[share];
  for (int p = 0; p < share_of_u; ++p)
    u[p] = step > 0 ? *at(reflectors, (ITEM + p * GROUP) % BAND, step - 1) : 0;
#pragma unroll 4
  for (int p = 0; p < share; ++p) {
    const int e = ITEM + p * GROUP, i = e % BAND, j = e / BAND;
    of_b[p] = get(B, i, j);
    of_d[p] = j < BAND ? get(D, i, j) : 0;
  }
  for (int p = 0; p < share_of_u && ITEM + p * GROUP < BAND; ++p) m->u[ITEM + p * GROUP] = u[p];
#pragma unroll 4
  for (int p = 0; p < share; ++p) {
    const int e = ITEM + p * GROUP, i = e % BAND, j = e / BAND;
    if (j < BAND) m->column[OF_B + j][i] = of_b[p];
    if (i >= j) m->column[OF_D + j][i] = m->column[OF_D + i][j] = of_d[p];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int i = ITEM; i < BAND; i += GROUP) {
    real sum = 0;
    for (int j = 0; j < BAND; ++j) sum += m->column[OF_B + j][i] * m->u[j];
    m->column[Y][i] = last_tau * sum;
    m->column[X][i] = m->column[OF_B][i] - last_tau * sum;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int c = ITEM; c < COLUMNS; c += GROUP) {
    real sum = 0;
    for (int i = 1; i < BAND; ++i) sum += m->column[c][i] * m->column[X][i];
    m->dot[c] = sum;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const reflector h = larfg(m->column[X][0], m->dot[X]);
  if (ITEM < BAND) {
    real tail = 0;  // of v^T D v
    for (int i = 1; i < BAND; ++i) tail += m->column[X][i] * times_v(m, OF_D + i, h);
    const real shift = h.tau * h.tau / 2 * (times_v(m, OF_D, h) + h.scale * tail);
    for (int i = ITEM; i < BAND; i += GROUP) {
      *at(reflectors, i, step) = m->v[i] = i > 0 ? h.scale * m->column[X][i] : 1;
      m->z[i] = h.tau * (times_v(m, OF_B + i, h) - times_v(m, Y, h) * m->u[i]);
      m->w[i] = h.tau * times_v(m, OF_D + i, h) - shift * m->v[i];
    }
    if (ITEM == 0) *at(reflectors, BAND, step) = h.tau;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll 4
  for (int e = ITEM; e < BAND * BAND; e += GROUP) {
    const int i = e % BAND, j = e / BAND;
    const real b = m->column[OF_B + j][i] - (m->column[Y][i] * m->u[j] + m->v[i] * m->z[j]);
    put(B, i, j, j > 0 ? b : i > 0 ? 0 : h.beta);
    put(D, i, j, m->column[OF_D + j][i] - (m->v[i] * m->w[j] + m->w[i] * m->v[j]));
  }
}
)====="
