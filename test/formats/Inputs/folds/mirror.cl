#ifdef HEADER
#include "factor.h"
#else
#define FACTOR 3
#endif

kernel void mirror(global uint *out, local uint *tile, uint add) {
  size_t own = get_local_id(0);
  tile[own] = get_global_id(0) * FACTOR + add;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = tile[get_local_size(0) - 1 - own] + get_global_size(0);
}
