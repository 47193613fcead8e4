R"=====(
// The sum of the entries of `parts` at places(first) up to places(end). Places count the
// entries column by column, without the last row.
HELPER real sum_at(matrix parts, __global const int* places, int first, int end) {
  const int m = parts.rows - 1;
  real high = 0, low = 0;
  for (int e = first; e < end; ++e) {
    low += *at(parts, modulo(places[e], m), places[e] / m);
    carry(&high, &low);
  }
  return high + low;
}
)====="
