R"=====(
// Streams slabs of DEPTH columns of A and B through STAGES buffers in local
// memory, each slab in the order of its own global memory. Every warp is both
// producer and consumer.
//
// A stage has a barrier that completes when it is full, and one that completes
// when all warps have read it. With no barrier for the whole group, warps drift
// apart, and one multiplies while another waits. Slabs are fetched AHEAD of their
// use, which leaves a long pipeline one stage for that drift. A SHALLOW product, or
// a thin one with its CARRY, waits for memory instead, and fills them all.

#define AHEAD (STAGES > 3 && !CARRY && !SHALLOW ? STAGES - 2 : STAGES - 1)
#define A_PITCH ((A_BY_ROWS ? DEPTH : TILE_M) + 4)
#define B_PITCH ((B_BY_ROWS ? DEPTH : TILE_N) + 4)
#define A_SLAB (A_PITCH * (A_BY_ROWS ? TILE_M : DEPTH))
#define SLABS (A_SLAB + B_PITCH * (B_BY_ROWS ? TILE_N : DEPTH))
#define STAGE (SLABS + (WEIGHTED ? DEPTH : 0))  // any weights follow the slabs

typedef struct {
  int stage, phase;
} pipeline_state;

HELPER pipeline_state after(pipeline_state c) {
  const bool wraps = c.stage == STAGES - 1;
  const pipeline_state next = {wraps ? 0 : c.stage + 1, c.phase ^ wraps};
  return next;
}

typedef struct {
  __local double* memory;
  __local mbarrier *full, *empty;
  pipeline_state consumer_state;
  matrix weights;  // a full column, if WEIGHTED
} pipeline;

// `barriers` has 2 STAGES entries.
HELPER pipeline start_pipeline(__local double* memory, __local mbarrier* barriers) {
  if (ITEM < 2 * STAGES)
    mbarrier_init(barriers + ITEM, ITEM < STAGES ? GROUP : GROUP / 32);
  barrier(CLK_LOCAL_MEM_FENCE);
  PIN_POINTER(memory);
  PIN_POINTER(barriers);
  const pipeline r = {memory, barriers, barriers + STAGES, {0, 0}};
  return r;
}

#define START_PIPELINE(name, memory)     \
  __local mbarrier barriers[2 * STAGES]; \
  pipeline name = start_pipeline(memory, barriers)

HELPER void await_full(const pipeline* r, pipeline_state slab) {
  mbarrier_wait(r->full + slab.stage, slab.phase);
}

HELPER void await_empty(const pipeline* r, pipeline_state slab) {
  mbarrier_wait(r->empty + slab.stage, slab.phase ^ 1);
}

// The slabs that are yet to be fetched.
typedef struct {
  matrix A, B;
  int k, advance, left;  // the next one's column, the step, and their number
  int first_whole, last_whole;  // the k for which pairs can be fetched
  pairs a, b;                   // of the slab before the next
  pipeline_state producer_state;
} producer;

HELPER producer start_producer(const pipeline* r, matrix A, matrix B, int k,
                           int advance, int steps) {
  const int end = min(A.cols, min(A.high, B.high) + 1);
  const bool aligned =
      comes_in_pairs(A, TILE_M, A_BY_ROWS) && comes_in_pairs(B, TILE_N, B_BY_ROWS);
  producer s = {A, B, k, advance, steps,
              max(A.low + TILE_M, B.low + TILE_N) - 1,
              aligned ? end - DEPTH : -1,
              pairs_of(corner(A, 0, k - advance), TILE_M, A_PITCH, A_BY_ROWS),
              pairs_of(corner(B, 0, k - advance), TILE_N, B_PITCH, B_BY_ROWS),
              r->consumer_state};
  PIN_INT(s.first_whole);
  PIN_INT(s.last_whole);
  return s;
}

HELPER void fetch_ragged(__local double* to, int pitch, matrix A, int k,
                         int rows, bool by_rows) {
  PIN_INT(k);
  fetch_entries(to, entry_offset(1, 0, pitch, by_rows),
                entry_offset(0, 1, pitch, by_rows), corner(A, 0, k), rows, DEPTH,
                by_rows);
}

// Starts share number `part` of `parts` of the next slab, if one is left. One
// that meets an edge or a band, or is not aligned, goes all in the first share.
HELPER void fetch_slab(const pipeline* r, producer* s, int part, int parts) {
  __local double *a = r->memory + s->producer_state.stage * STAGE, *b = a + A_SLAB;
  const bool wanted = s->left > 0;
  const bool whole = s->first_whole <= s->k && s->k <= s->last_whole;
  if (part == 0) {
    if (wanted && !whole) {
      fetch_ragged(a, A_PITCH, s->A, s->k, TILE_M, A_BY_ROWS);
      fetch_ragged(b, B_PITCH, s->B, s->k, TILE_N, B_BY_ROWS);
    }
    if (WEIGHTED && wanted && ITEM < DEPTH)
      copy_or_zero(a + SLABS + ITEM, at(r->weights, s->k + ITEM, 0), s->k + ITEM < r->weights.rows);
    move_pairs(&s->a, s->advance * s->A.col_stride);
    move_pairs(&s->b, s->advance * s->B.col_stride);
  }
  fetch_pairs(a, &s->a, wanted && whole, part, parts, true);
  fetch_pairs(b, &s->b, wanted && whole, part, parts, false);
  if (part == parts - 1) {
    arrive_when_copied(r->full + s->producer_state.stage, wanted);
    s->k += s->advance;
    s->left -= 1;
    s->producer_state = after(s->producer_state);
  }
}
)====="
