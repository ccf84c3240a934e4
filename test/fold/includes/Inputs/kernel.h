#include "mirror.h"

kernel void k(global const uint *in, global uint *out) {
  local uint t[130];
  out[get_global_id(0)] = mirrored(t, in[get_global_id(0)]);
}
