R"=====(
// A long sum is high + low. Terms go into `low`; this moves them on to `high`, and
// leaves in `low` what that addition rounded away. So the error is that of the terms
// between two calls, however many there are in all.
HELPER void carry(real* high, real* low) {
  const real sum = *high + *low;
  *low = isfinite(sum) ? *low - (sum - *high) : 0;
  *high = sum;
}

// sum += a b. An item may add millions of terms, so float carries its error along.
HELPER void add_product(real* sum, real* error, real a, real b) {
  if (REAL_BYTES == 8) {
    *sum += a * b;
  } else {
    const real term = fma(a, b, *error), total = *sum + term;
    *error = isfinite(total) ? term - (total - *sum) : 0;
    *sum = total;
  }
}
)====="
