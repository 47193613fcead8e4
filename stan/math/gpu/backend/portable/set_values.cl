R"=====(
// Writes 32 numbers of type ENTRY, which arrive as an argument, down the column C.
// Unlike a transfer, this never makes the host wait. Some compilers cannot index
// into an argument, so each number is named.

typedef struct {
  ENTRY a, b, c, d;
} four;

typedef struct {
  four r0, r1, r2, r3, r4, r5, r6, r7;
} numbers;

HELPER void put_four(__global ENTRY* data, layout C, int i, four r) {
  if (i < C.rows) data[offset_of(C, i, 0)] = r.a;
  if (i + 1 < C.rows) data[offset_of(C, i + 1, 0)] = r.b;
  if (i + 2 < C.rows) data[offset_of(C, i + 2, 0)] = r.c;
  if (i + 3 < C.rows) data[offset_of(C, i + 3, 0)] = r.d;
}

KERNEL set_values(__global ENTRY* data, layout C, numbers given) {
  put_four(data, C, 0, given.r0);
  put_four(data, C, 4, given.r1);
  put_four(data, C, 8, given.r2);
  put_four(data, C, 12, given.r3);
  put_four(data, C, 16, given.r4);
  put_four(data, C, 20, given.r5);
  put_four(data, C, 24, given.r6);
  put_four(data, C, 28, given.r7);
}
)====="
