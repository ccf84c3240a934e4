kernel void turn(global uint *out, read_only image2d_t in, sampler_t sampler) {
  local uint tile[4][8];
  int x = get_global_id(0), y = get_global_id(1);
  tile[get_local_id(1)][get_local_id(0)] = read_imageui(in, sampler, (int2)(x - 1, y)).x;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[y * get_global_size(0) + x] = tile[3 - get_local_id(1)][7 - get_local_id(0)];
}
