R"=====(
// Streams slabs of DEPTH columns of A and B through a ring of STAGES places in
// local memory, each slab in the order of its own global memory.
//
// A place has a gate that opens when its slab has come, and one that opens when
// all warps have read it. With no barrier between slabs, warps drift apart, and
// one multiplies while another waits. Slabs are fetched AHEAD of their use,
// which leaves a long ring one place for that drift.

#define AHEAD (STAGES > 3 ? STAGES - 2 : STAGES - 1)
#define A_PITCH ((A_BY_ROWS ? DEPTH : TILE_M) + 4)
#define B_PITCH ((B_BY_ROWS ? DEPTH : TILE_N) + 4)
#define A_SLAB (A_PITCH * (A_BY_ROWS ? TILE_M : DEPTH))
#define STAGE (A_SLAB + B_PITCH * (B_BY_ROWS ? TILE_N : DEPTH))

typedef struct {
  int place, odd_lap;
} cursor;

HELPER cursor after(cursor c) {
  const bool wraps = c.place == STAGES - 1;
  const cursor next = {wraps ? 0 : c.place + 1, c.odd_lap ^ wraps};
  return next;
}

typedef struct {
  __local double* memory;
  __local gate *filled, *emptied;
  cursor reading;
} ring;

// `gates` has room for 2 STAGES.
HELPER ring start_ring(__local double* memory, __local gate* gates) {
  if (ITEM < 2 * STAGES)
    start_gate(gates + ITEM, ITEM < STAGES ? GROUP : GROUP / 32);
  barrier(CLK_LOCAL_MEM_FENCE);
  PIN_POINTER(memory);
  PIN_POINTER(gates);
  const ring r = {memory, gates, gates + STAGES, {0, 0}};
  return r;
}

HELPER void await_slab(const ring* r, cursor slab) {
  await_gate(r->filled + slab.place, slab.odd_lap);
}

HELPER void await_room(const ring* r, cursor slab) {
  await_gate(r->emptied + slab.place, slab.odd_lap ^ 1);
}

// The slabs that are yet to be fetched.
typedef struct {
  matrix A, B;
  int k, advance, left;  // the next one's column, the step, and their number
  int first_whole, last_whole;  // the k for which pairs can be fetched
  pairs a, b;                   // of the slab before the next
  cursor writing;
} supply;

HELPER supply start_supply(const ring* r, matrix A, matrix B, int k,
                           int advance, int steps) {
  const int end = min(A.cols, min(A.high, B.high) + 1);
  const bool aligned = is_aligned(A, A_BY_ROWS) && is_aligned(B, B_BY_ROWS);
  supply s = {A, B, k, advance, steps,
              max(A.low + TILE_M, B.low + TILE_N) - 1,
              aligned ? end - DEPTH : -1,
              pairs_of(corner(A, 0, k - advance), TILE_M, A_PITCH, A_BY_ROWS),
              pairs_of(corner(B, 0, k - advance), TILE_N, B_PITCH, B_BY_ROWS),
              r->reading};
  PIN_INT(s.first_whole);
  PIN_INT(s.last_whole);
  return s;
}

HELPER void fetch_ragged(__local double* to, int pitch, matrix A, int k,
                         int rows, bool by_rows) {
  PIN_INT(k);
  fetch_entries(to, by_rows ? pitch : 1, by_rows ? 1 : pitch, corner(A, 0, k),
                rows, DEPTH, by_rows);
}

// Starts share number `part` of `parts` of the next slab, if one is left. One
// that meets an edge or a band, or is not aligned, goes all in the first share.
HELPER void fetch_slab(const ring* r, supply* s, int part, int parts) {
  __local double *a = r->memory + s->writing.place * STAGE, *b = a + A_SLAB;
  const bool wanted = s->left > 0;
  const bool whole = s->first_whole <= s->k && s->k <= s->last_whole;
  if (part == 0) {
    if (wanted && !whole) {
      fetch_ragged(a, A_PITCH, s->A, s->k, TILE_M, A_BY_ROWS);
      fetch_ragged(b, B_PITCH, s->B, s->k, TILE_N, B_BY_ROWS);
    }
    move_pairs(&s->a, s->advance * s->A.across);
    move_pairs(&s->b, s->advance * s->B.across);
  }
  fetch_pairs(a, &s->a, wanted && whole, part, parts);
  fetch_pairs(b, &s->b, wanted && whole, part, parts);
  if (part == parts - 1) {
    arrive_when_copied(r->filled + s->writing.place, wanted);
    s->k += s->advance;
    s->left -= 1;
    s->writing = after(s->writing);
  }
}
)====="
