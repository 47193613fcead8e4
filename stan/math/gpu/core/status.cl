R"=====(
// What a call learns on the device; the twin of detail::status_word.
typedef struct {
  uint failed_pivot;  // counted from 1; 0 while all is well
  uint largest, asymmetry, rounded_pivot, is_suspect;
  real pivot;
} status;

// The first failure wins.
HELPER void report_pivot(__global status* word, int index, real value) {
  if (atomic_cmpxchg(&word->failed_pivot, 0, index + 1) == 0)
    word->pivot = value;
}

HELPER void report_suspect(__global status* word) { atomic_cmpxchg(&word->is_suspect, 0, 1); }

HELPER bool usable_pivot(real pivot) { return pivot > 0 && isfinite(pivot); }
)====="
