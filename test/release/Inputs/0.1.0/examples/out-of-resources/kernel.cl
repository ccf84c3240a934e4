// Each work-item raises an 8 x 8 matrix to a power, and the group adds up the traces.
// It is written for groups of 1,024.
#define N 8
#define GROUP 1024

kernel void traces(global const uint *in, global uint *sums, int squarings) {
  local uint partial[GROUP];
  int lid = get_local_id(0);
  uint m[N * N];
#pragma unroll
  for (int i = 0; i < N * N; i++)
    m[i] = in[i * get_global_size(0) + get_global_id(0)];

  for (int round = 0; round < squarings; round++) {
    uint square[N * N] = {0};
#pragma unroll
    for (int i = 0; i < N * N; i++)
#pragma unroll
      for (int k = 0; k < N; k++)
        square[i] += m[i / N * N + k] * m[k * N + i % N];
#pragma unroll
    for (int i = 0; i < N * N; i++)
      m[i] = square[i];
  }

  partial[lid] = 0;
#pragma unroll
  for (int i = 0; i < N; i++)
    partial[lid] += m[i * N + i];
  for (int half_width = GROUP / 2; half_width > 0; half_width /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid < half_width)
      partial[lid] += partial[lid + half_width];
  }
  if (lid == 0)
    sums[get_group_id(0)] = partial[0];
}
