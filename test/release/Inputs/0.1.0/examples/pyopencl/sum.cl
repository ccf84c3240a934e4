// Each work-group of 256 adds up its values.
kernel void sum(global const int *values, global int *sums) {
  local int partial[256];
  size_t id = get_local_id(0);
  partial[id] = values[get_global_id(0)];
  for (int width = 128; width > 0; width /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < width)
      partial[id] += partial[id + width];
  }
  if (id == 0)
    sums[get_group_id(0)] = partial[0];
}
