R"=====(
// A long sum is high + low. Terms go into `low`; this moves them on to `high`, and
// leaves in `low` what that addition rounded away. So the error is that of the terms
// between two calls, however many there are in all.
HELPER void carry(real* high, real* low) {
  const real sum = *high + *low;
  *low = isfinite(sum) ? *low - (sum - *high) : 0;
  *high = sum;
}
)====="
