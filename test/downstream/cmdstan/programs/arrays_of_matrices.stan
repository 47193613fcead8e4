// Stays on the device. Arrays of matrices, indexed, sliced and copied.
data { int N; array[2] matrix[N, N] DD; array[3] vector[N] Y; }
parameters { vector<lower=0>[3] r; }
model {
  array[3] matrix[N, N] K;
  array[2, 2] matrix[N, N] table;
  for (g in 1:3) {
    for (i in 1:N) for (j in 1:N) K[g, i, j] = exp(-DD[1, i, j] / r[g]);
    for (i in 1:N) K[g][i, i] += 0.5;
  }
  table[1] = K[2:3];
  table[2, :] = DD;
  table[2, 2] = K[1] + K[2];
  K[{3, 1}] = table[1];
  for (g in 1:3) Y[g] ~ multi_normal(zeros_vector(N), K[g]);
  for (A in table[2]) target += mean(A) * r[1];
  target += sum(K[:, 1, 2]) + size(K) + num_elements(table) + dims(table)[3] + sum(K[2, 3]);
}
