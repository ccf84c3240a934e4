#include "scale.h"

// Each work-group reverses and scales its 512 values.
__attribute__((reqd_work_group_size(512, 1, 1)))
kernel void mirror(global int *values) {
  local int tile[512];
  tile[get_local_id(0)] = values[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  values[get_global_id(0)] = SCALE * tile[511 - get_local_id(0)];
}
