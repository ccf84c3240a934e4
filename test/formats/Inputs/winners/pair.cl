#ifndef BIAS
#define BIAS 0
#endif

kernel void first(global uint *data) {
  local uint tile[256];
  size_t id = get_local_id(0);
  uint count = 0;
  for (uint x = data[get_global_id(0)]; x; x &= x - 1)
    count++;
  tile[id] = count + BIAS;
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = tile[id ^ 1];
}

kernel void second(global uint *data) {
  local uint tile[256];
  size_t id = get_local_id(0);
  uint count = 0;
  for (uint x = data[get_global_id(0)]; x; x >>= 1)
    count += x & 1;
  tile[id] = count;
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = tile[id ^ 3];
}
