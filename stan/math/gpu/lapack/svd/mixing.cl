R"=====(
// Entry (i, j) of an orthogonal matrix of order n that looks random: the Hartley transform,
// with the sign of each row taken from a hash of its number.
HELPER real mixing(int i, int j, int n, int seed) {
  uint hash = (i + 1 + seed * n) * 2654435761u;
  hash = (hash ^ hash >> 15) * 2246822519u;
  hash = (hash ^ hash >> 13) * 3266489917u;
  const long product = (long)i * j;
  const real turn = 2 * (real)(product - product / n * n) / n;
  return (hash >> 31 ? -1 : 1) * (cospi(turn) + sinpi(turn)) / sqrt((real)n);
}
)====="
