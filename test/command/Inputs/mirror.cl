// Reverses each group.
kernel void k(global const uint *in, global uint *out) {
  local uint t[130];
  uint v = in[get_global_id(0)];
  t[get_local_id(0)] = v; // Publish.
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = v + t[129 - get_local_id(0)];
}
