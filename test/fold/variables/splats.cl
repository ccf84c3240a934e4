// Clang's range of a vector splat lacks its last bracket.
// local 32
// RUN: %compare %s --drivers oclgrind
// RUN: %clfold %s --local-size 32 --max-work-group-size 8 | %filecheck %s

uint4 filled(local uint *t, uint v) {
  t[get_local_id(0)] = v;
  barrier(CLK_LOCAL_MEM_FENCE);
  return (uint4)(t[31 - get_local_id(0)]);
}

kernel void k(global const uint *in, global uint *out) {
  local uint t[32];
  uint4 v = (uint4)(in[get_global_id(0)]);
  if (v.x & 1)
    v += (uint4)(1);
  else
    v ^= (uint4)(7);
  v += filled(t, v.y) * (uint4)(3);
  vstore4(v, get_global_id(0), out);
}

// CHECK: void k(
// CHECK: v[item] += (uint4)(1);
// CHECK: filled_result = (uint4)(t[31 - local_id]);
