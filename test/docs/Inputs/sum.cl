kernel void sum(global const uint *in, global uint *sums, uint n) {
  local uint values[500];
  values[get_local_id(0)] = get_global_id(0) < n ? in[get_global_id(0)] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0)
    for (int at = 0; at < 500; at++)
      sums[get_group_id(0)] += values[at];
}
