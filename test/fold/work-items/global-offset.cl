// The global offset is added once and is not scaled by the fold.
// local 130; groups 3; offset 1001
// RUN: %compare %s --drivers oclgrind
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 | %filecheck %s

kernel void k(global const uint *in, global uint *out) {
  local uint t[130];
  uint l = get_local_id(0);
  uint g = get_global_id(0);
  uint v = in[g];
  t[l] = v;
  barrier(CLK_LOCAL_MEM_FENCE);
  v = v * 3 + t[(l + 1) % 130];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[g] = v + get_global_offset(0);
}

// CHECK: void k(
// CHECK: group_start = get_global_offset(0) + get_group_id(0) * 130;
// CHECK: = group_start + 
// CHECK: out[g] = v[item] + get_global_offset(0);
