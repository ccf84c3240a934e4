// A helper returns early for the whole group, from inside a barrier loop, and per item at its end.
// local 130; groups 3
// RUN: %compare %s
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 | %filecheck %s

uint advance(local uint *t, uint v, uint mode) {
  uint l = get_local_id(0);
  if (mode == 0) return v + 1;
  for (uint i = 0; i < 3; i++) {
    t[l] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    v = v * 3 + t[(l + 1) % 130];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (mode == 1 && i == 1) return v ^ 7;
  }
  if (v & 1) return l;
  if (v & 2) return v >> 1;
  return v;
}

kernel void k(global const uint *in, global uint *out) {
  local uint t[130];
  uint l = get_local_id(0);
  uint g = get_global_id(0);
  uint v = in[g];
  v += advance(t, v, get_group_id(0));
  t[l] = v;
  barrier(CLK_LOCAL_MEM_FENCE);
  v = v * 3 + t[(l + 2) % 130];
  barrier(CLK_LOCAL_MEM_FENCE);
  v += advance(t, v, 2 - get_group_id(0));
  out[g] = v;
}

// CHECK: void k(
// CHECK: if (mode == 0) {
// CHECK: advance_returned[item] = true;
// CHECK: if (advance_returned[item])
// CHECK: advance_result[item] = l;
// CHECK-NEXT: advance_returned[item] = true;
// CHECK-NEXT: continue;
// CHECK: v[item] += advance_result[item];
