// Takes the place of backend/nvidia/ptx/ in an emulated kernel: the same helpers,
// and the built-in functions that the kernels use, on those of scheduler.hpp.

#define BUILT_IN static inline __attribute__((overloadable))
enum { in_warp, in_group };

int emulated_item(void);
int emulated_group(void);
int emulated_groups(void);
void emulated_pause(void);
const void* emulated_gather(int scope, const void* mine, int bytes);
void emulated_copy(__local void* to, const __global void* from, int bytes);
uint emulated_dot(const __local uchar* a, const __local uchar* b);
void emulated_commit_copies(void);
void emulated_finish_copies(int sets_left);

BUILT_IN size_t get_local_id(uint d) { return emulated_item(); }
BUILT_IN size_t get_group_id(uint d) { return emulated_group(); }
BUILT_IN size_t get_num_groups(uint d) { return emulated_groups(); }
BUILT_IN size_t get_global_id(uint d) { return emulated_group() * GROUP + emulated_item(); }
BUILT_IN void barrier(uint fences) { emulated_gather(in_group, &fences, 0); }

#define ORDERED(T)                                   \
  BUILT_IN T min(T a, T b) { return a < b ? a : b; } \
  BUILT_IN T max(T a, T b) { return a > b ? a : b; }
ORDERED(int)
ORDERED(uint)
ORDERED(ulong)
#define fma __builtin_elementwise_fma
#define fabs __builtin_elementwise_abs
#define rint __builtin_elementwise_rint
#define sqrt __builtin_elementwise_sqrt
#define copysign __builtin_elementwise_copysign
#define ldexp __builtin_ldexp
#define fmax __builtin_elementwise_max
#define fmin __builtin_elementwise_min
#define isnan __builtin_isnan
#define isfinite __builtin_isfinite
#define popcount __builtin_popcount
#define mul_hi(a, b) (uint)((ulong)(a) * (b) >> 32)
#define upsample(high, low) ((ulong)(high) << 32 | (low))

// Items take turns, so plain accesses are atomic.
BUILT_IN int atomic_inc(__global int* p) { return (*p)++; }
BUILT_IN uint atomic_cmpxchg(__global uint* p, uint expected, uint value) {
  const uint old = *p;
  if (old == expected) *p = value;
  return old;
}

#define PIN_POINTER(p)
#define PIN_INT(i)

static real load_or_zero(const __global real* from, bool load) { return load ? *from : 0; }

static void store_if(__global real* to, real value, bool store) {
  if (store) *to = value;
}

static void copy_or_zero(__local real* to, const __global real* from, bool copy) {
  emulated_copy(to, copy ? from : 0, REAL_BYTES);
}

static void copy_pair(__local real* to, const __global real* from, bool copy) {
  if (copy) emulated_copy(to, from, 16);
}

static void copy_pair_streaming(__local real* to, const __global real* from, bool copy) {
  copy_pair(to, from, copy);
}

static void store_streaming(__global double* to, double2 pair) { *(__global double2*)to = pair; }

static void await_copies(void) { emulated_finish_copies(0); }

static void sync_warp(void) { emulated_gather(in_warp, 0, 0); }

static int int_from_lane(int value, int lane) {
  return ((const int*)emulated_gather(in_warp, &value, 4))[lane % 32];
}

static uint largest_of(int scope, uint value) {
  const uint* all = emulated_gather(scope, &value, 4);
  for (int i = 0; i < (scope == in_warp ? 32 : GROUP); ++i) value = max(value, all[i]);
  return value;
}

static uint reduce_max(uint value) { return largest_of(in_warp, value); }
static bool sync_any(bool test) { return largest_of(in_group, test); }

static uint ballot(bool test) {
  const bool* all = emulated_gather(in_warp, &test, 1);
  uint lanes = 0;
  for (int i = 0; i < 32; ++i) lanes |= (uint)all[i] << i;
  return lanes;
}

static real flushed(real x) { return __builtin_isnormal(x) || !isfinite(x) ? x : 0; }

// No more accurate than the instructions.
static real rough_reciprocal_root(real value) {
  return (1 + 0x1p-22) / __builtin_sqrt((double)flushed(value));
}

static real rough_reciprocal(real value) { return flushed((1 + 0x1p-20) / flushed(value)); }

// Each look at another group's work lets the others run.
static int acquire(const __global int* counter) {
  emulated_pause();
  return *counter;
}

static ulong2 poll_if(const __global ulong2* slot, ulong2 otherwise, bool look) {
  if (!look) return otherwise;
  emulated_pause();
  return *slot;
}

static void release(__global int* counter, int value) { *counter = value; }
static void post(__global ulong2* slot, ulong low, ulong high) { *slot = (ulong2)(low, high); }
static void fence_device(void) {}

static void mma(double* c, double8 a, double4 b) {
  const double mine[12] = {a.s0, a.s1, a.s2, a.s3, a.s4, a.s5, a.s6, a.s7, b.s0, b.s1, b.s2, b.s3};
  const double(*all)[12] = emulated_gather(in_warp, mine, sizeof(mine));
  const int g = emulated_item() % 32 / 4, t = emulated_item() % 4;
  for (int k = 0; k < 16; ++k) {
    for (int e = 0; e < 4; ++e) {
      c[e] = fma(all[4 * g + k % 4][k / 4 * 2 + e / 2],
                 all[4 * (2 * t + e % 2) + k % 4][8 + k / 4], c[e]);
    }
  }
}

typedef struct {
  short count, missing;
  int phase;
} mbarrier;

static void mbarrier_init(__local mbarrier* g, int count) {
  g->count = g->missing = count;
  g->phase = 0;
}

static void count_arrival(__local mbarrier* g) {
  if (--g->missing > 0) return;
  g->missing = g->count;
  ++g->phase;
}

static void arrive_as_warp(__local mbarrier* g) {
  sync_warp();
  if (emulated_item() % 32 == 0) count_arrival(g);
}

static void arrive_when_copied(__local mbarrier* g, bool arrive) {
  if (!arrive) return;
  emulated_finish_copies(0);
  count_arrival(g);
}

static void mbarrier_wait(__local mbarrier* g, int parity) {
  while (g->phase % 2 == parity) emulated_pause();
}

#ifdef SPAN  // a product of bytes
#define BYTE_IN_SLAB(rows, i, k) (rows)[(i) / 8 * 8 * DEPTH + (k) / 16 * 128 + (i) % 8 * 16 + (k) % 16]

static void copy_16_bytes(__local uchar* to, const __global uchar* from) { emulated_copy(to, from, 16); }
static void commit_copies(void) { emulated_commit_copies(); }
static void await_oldest_copies(void) { emulated_finish_copies(STAGES - 2); }

static uint4 load_blocks(const __local uchar* row) {
  const uint4 mine = *(const __local uint4*)row;
  const uint(*all)[4] = emulated_gather(in_warp, &mine, 16);
  const int g = emulated_item() % 32 / 4, t = emulated_item() % 4;
  return (uint4)(all[g][t], all[8 + g][t], all[16 + g][t], all[24 + g][t]);
}

static void mma_bytes(uint* c, uint4 a, uint2 b) {
  const uint mine[6] = {a.x, a.y, a.z, a.w, b.x, b.y};
  const uchar(*all)[6][4] = emulated_gather(in_warp, mine, sizeof(mine));
  const int g = emulated_item() % 32 / 4, t = emulated_item() % 4;
  for (int e = 0; e < 4; ++e) {
    for (int k = 0; k < 32; ++k) {
      c[e] += all[4 * g + k / 4 % 4][k / 16 * 2 + e / 2][k % 4] *
              all[4 * (2 * t + e % 2) + k / 4 % 4][4 + k / 16][k % 4];
    }
  }
}

static void fence_for_bulk_copies(void) {}

// Each KiB counts as an arrival.
static void expect_bytes(__local mbarrier* g, int bytes) {
  g->missing += bytes / 1024;
  count_arrival(g);
}

static void copy_bulk(__local uchar* to, const __global uchar* from, int bytes, __local mbarrier* g) {
  for (int e = 0; e < bytes; ++e) to[e] = from[e];
  for (int e = 0; e < bytes; e += 1024) count_arrival(g);
}

static void start_warpgroup_products(void) {}
static void await_earlier_warpgroup_products(void) {}
static void await_warpgroup_products(uint (*c)[4]) {}

static void warpgroup_mma(uint (*c)[4], const __local uchar* a, const __local uchar* b) {
  const int row = emulated_item() % 128 / 32 * 16 + emulated_item() % 32 / 4;
  for (int e = 0; e < 128; ++e) {
    const int i = row + e % 4 / 2 * 8, j = e / 4 * 8 + emulated_item() % 4 * 2 + e % 2;
    for (int k = 0; k < 32; k += 16)
      c[e / 4][e % 4] += emulated_dot(&BYTE_IN_SLAB(a, i, k), &BYTE_IN_SLAB(b, j, k));
  }
}
#endif
