R"=====(
// A regression's log density and gradient, as families.cl describes, for any X and any
// group. The groups take tiles of ROWS rows in turn, and sweep each twice: for X beta, and
// then, from the cache, for X^T d_eta.

#define LANES (GROUP < ROWS ? GROUP : ROWS)
#define SLICES (GROUP / LANES)
#define OWN (ROWS / LANES)  // rows of one item, which on a CPU make vectors

KERNEL glm_in_cache(GLM_PARAMETERS) {
  __local real partial[SLICES * ROWS], d_eta[ROWS];
  const matrix sums = view(sums_buffer, sums_layout), X = view(x_buffer, x_layout);
  const matrix beta = view(beta_buffer, beta_layout);
  const model m = GLM_MODEL;
  const int first = ITEM % LANES * OWN, slice = ITEM / LANES, group = get_group_id(0);
  observation total = {0, 0, 0, 0};
  for (int c = ITEM; GRADIENT && c < X.cols; c += GROUP) *at(sums, c, group) = 0;

  int top = group * ROWS;
  do {
    const int rows = min(ROWS, X.rows - top), own = min(OWN, rows - first);
    real product[OWN] = {0};
    for (int c = slice; c < X.cols; c += SLICES) {
      const real weight = get(beta, c, 0);
      for (int r = 0; r < own; ++r) product[r] += *at(X, top + first + r, c) * weight;
    }
    for (int r = 0; r < OWN; ++r) partial[slice * ROWS + first + r] = product[r];
    barrier(CLK_LOCAL_MEM_FENCE);
    observation tile = {0, 0, 0, 0};
    for (int r = ITEM; r < rows; r += GROUP) {
      real sum = 0;
      for (int s = 0; s < SLICES; ++s) sum += partial[s * ROWS + r];
      d_eta[r] = add_observation(&tile, m, top + r, sum, get(m.y, top + r, 0));
    }
    total.value += tile.value;
    total.d_eta += tile.d_eta;
    total.d_dispersion += tile.d_dispersion;
    total.offences += tile.offences;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int c = ITEM; GRADIENT && c < X.cols; c += GROUP) {
      real sum = 0;
      for (int r = 0; r < rows; ++r) sum += *at(X, top + r, c) * d_eta[r];
      *at(sums, c, group) += sum;
    }
    top += get_num_groups(0) * ROWS;
  } while (top < X.rows);
  store_totals(sums, total, partial);
}
)====="
