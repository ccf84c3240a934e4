// Kernel parameters are private to each item once they are assigned or their address is taken.
// local 130; args words, words, uint 7, float 1.5
// RUN: %compare %s
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 | %filecheck %s

void twice(float *x) { *x *= 2; }

kernel void k(global const uint *in, global uint *out, uint n, float scale) {
  local uint t[130];
  uint l = get_local_id(0);
  in += get_global_id(0);
  out += get_global_id(0);
  n++;
  if (l & 1) twice(&scale);
  uint v = *in++;
  t[l] = v;
  barrier(CLK_LOCAL_MEM_FENCE);
  v = v * 3 + t[(l + n) % 130];
  barrier(CLK_LOCAL_MEM_FENCE);
  n += l;
  t[l] = v;
  barrier(CLK_LOCAL_MEM_FENCE);
  v = v * 3 + t[(l + 1) % 130];
  barrier(CLK_LOCAL_MEM_FENCE);
  *out = v + *in + n + (uint)(scale * 4);
}

// CHECK: void k(
// CHECK-SAME: uint n, float scale)
// CHECK: uint own_n[11];
// CHECK: own_n[item] = n;
// CHECK: twice(&own_scale[item]);
