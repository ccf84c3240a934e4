// Each work-group of 1024 adds up its part of the first n values.
kernel void sum(global const uint *in, global uint *sums, uint n) {
  local uint partial[1024];
  size_t id = get_local_id(0);
  partial[id] = get_global_id(0) < n ? in[get_global_id(0)] : 0;
  for (uint width = 512; width > 0; width /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < width)
      partial[id] += partial[id + width];
  }
  if (id == 0)
    sums[get_group_id(0)] = partial[0];
}
