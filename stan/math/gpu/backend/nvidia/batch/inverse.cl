R"=====(
// C = the inverse of each item of A, of order at most SIDE, from its LU factors. If a pivot is
// not finite, or not above `tolerance` times the terms that made it, the batch is suspect.

// The member with the largest entry, to 15 bits, of those that are still `free`.
HELPER int best_member(real entry, bool free) {
  const uint2 words = words_of(entry);
  const uint size = (REAL_BYTES == 8 ? words.y : words.x) | 0x8000001f;
  uint key = free ? size - MEMBER : 0;
  if (SIDE == 32) key = warp_max(key);
#pragma unroll
  for (int d = SIDE % 32 / 2; d > 0; d /= 2) key = max(key, (uint)int_from_lane(key, LANE ^ d));
  return ~key % 32;
}

// Makes x a row of the packed factors, and gives its place. No row moves.
HELPER int eliminate(real x[SIDE], __local real* tile) {
  int place = SIDE;
#pragma unroll
  for (int c = 0; c < SIDE; ++c) {
    __local real* pivot_row = tile + c * PITCH;
    if (MEMBER == best_member(x[c], place == SIDE)) {
      place = c;
#pragma unroll
      for (int j = c; j < SIDE; ++j) pivot_row[j] = x[j];
    }
    sync_warp();
    if (place == SIDE) {
      x[c] /= pivot_row[c];
      subtract(x, x[c], pivot_row, c + 1, SIDE);
    }
  }
  return place;
}

KERNEL NAME(__global real* a_buffer, layout a_layout, __global real* c_buffer, layout c_layout,
            int count, real tolerance, __global status* word) {
  __local real memory[TEAMS * TEAM_MEMORY] FOR_COPIES;
  __local real* tile = memory + TEAM * TEAM_MEMORY;
  const int item = get_group_id(0) * TEAMS + TEAM;
  const matrix A = item_or_none(a_buffer, a_layout, item, count);
  real x[SIDE];
  load_row(x, A);
#pragma unroll
  for (int j = 0; j < SIDE; ++j) x[j] = j == MEMBER && j >= A.rows ? 1 : x[j];
  const int place = eliminate(x, tile);
  sync_warp();
#pragma unroll
  for (int j = 0; j < SIDE; ++j) tile[place + j * PITCH] = x[j];
  sync_warp();

  const __local real* column = tile + place * PITCH;
  real terms = tolerance * fabs(column[place]);
#pragma unroll
  for (int k = 0; k < SIDE; ++k) terms += k < place ? tolerance * fabs(x[k] * column[k]) : 0;
  if (!(fabs(column[place]) > terms)) report_suspect(word);

  // The member's column of U^-1 L^-1 P.
#pragma unroll
  for (int j = 0; j < SIDE; ++j) x[j] = j == place;
#pragma unroll
  for (int c = 0; c < SIDE; ++c) subtract(x, x[c], tile + c * PITCH, c + 1, SIDE);
#pragma unroll
  for (int c = SIDE - 1; c >= 0; --c) {
    x[c] /= tile[c * (PITCH + 1)];
    subtract(x, x[c], tile + c * PITCH, 0, c);
  }
  sync_warp();
#pragma unroll
  for (int j = 0; j < SIDE; ++j) tile[j + MEMBER * PITCH] = x[j];
  write_tile(item_or_none(c_buffer, c_layout, item, count), tile, 0);
}
)====="
