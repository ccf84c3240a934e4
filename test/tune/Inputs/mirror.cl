kernel void mirror(global const uint *in, global uint *out) {
  local uint tile[8];
  tile[get_local_id(0)] = in[get_global_id(0)] + 7;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = tile[7 - get_local_id(0)];
}
