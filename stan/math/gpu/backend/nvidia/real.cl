R"=====(
// The start of this back end's programs. CAPABILITY is 70, 80 or 90, and TENSOR
// says whether products take the tensor cores.

#define WARP (ITEM / 32)
#define LANE (ITEM % 32)

// For local memory that copies go to. They work at any multiple of 16 bytes, but
// off the 32-byte sectors they cost a product more energy, and on a card at its
// power limit 7% more time.
#define FOR_COPIES __attribute__((aligned(128)))

// `reals` fill 16 bytes, and `bits` holds one real. is_finite is in integer
// instructions, which are done sooner.
#if REAL_BYTES == 8
typedef double2 real2, reals;
typedef ulong bits;
#define as_real as_double
#define as_bits as_ulong
#define SMALLEST_NORMAL DBL_MIN
HELPER uint2 words_of(real x) { return as_uint2(x); }
HELPER real from_words(uint2 words) { return as_double(words); }
HELPER bool is_finite(real x) { return (as_int2(x).y & 0x7ff00000) != 0x7ff00000; }
#else
typedef float2 real2;
typedef float4 reals;
typedef uint bits;
#define as_real as_float
#define as_bits as_uint
#define SMALLEST_NORMAL FLT_MIN
HELPER uint2 words_of(real x) { return (uint2)(as_uint(x), 0); }
HELPER real from_words(uint2 words) { return as_float(words.x); }
HELPER bool is_finite(real x) { return (as_int(x) & 0x7f800000) != 0x7f800000; }
#endif

#define RUN (16 / REAL_BYTES)  // entries that one load moves
typedef union {
  reals all;
  real entry[RUN];
} run;

HELPER run load_run(const __local real* from) {
  const run r = {*(const __local reals*)from};
  return r;
}

HELPER void store_run(__local real* to, reals all) { *(__local reals*)to = all; }
)====="
