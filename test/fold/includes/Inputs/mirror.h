#ifndef MIRROR_H
#define MIRROR_H

uint mirrored(local uint *t, uint v) {
  t[get_local_id(0)] = v;
  barrier(CLK_LOCAL_MEM_FENCE);
  return t[get_local_size(0) - 1 - get_local_id(0)];
}

#endif
