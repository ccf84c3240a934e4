// A variable used only in the first region of a loop is carried to it by the back edge.
// local 130
// RUN: %compare %s --drivers oclgrind
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 | %filecheck %s

kernel void k(global const uint *in, global uint *out) {
  local uint t[130];
  uint l = get_local_id(0);
  uint g = get_global_id(0);
  uint v = in[g];
  uint previous;
  uint maybe;
  for (uint i = 0; i < 4; i++) {
    if (i > 0) v += previous;
    previous = v >> 3;
    if (i == 0 || v & 1) maybe = v;
    v += maybe >> 1;
    t[l] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    v = v * 3 + t[(l + 1) % 130];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[g] = v;
}

// CHECK: void k(
// CHECK-DAG: uint previous[11];
// CHECK-DAG: uint maybe[11];
// CHECK: for (uint i = 0; i < 4; i++) {
// CHECK: v[item] += previous[item];
