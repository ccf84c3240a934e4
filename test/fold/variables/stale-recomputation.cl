// Values that look cheap to recompute after the barrier, though their inputs have changed by then.
// local 130
// RUN: %compare %s
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 | %filecheck %s

kernel void k(global const uint *in, global uint *out) {
  local uint t[130];
  uint l = get_local_id(0);
  uint g = get_global_id(0);
  uint v = in[g];
  uint step = 3;
  uint index = l * step;
  const uint before = out[g];
  t[l] = v;
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint seen = t[130 - 1 - l];
  step = 5;
  barrier(CLK_LOCAL_MEM_FENCE);
  t[l] = l;
  out[g] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[g] += index + step + before + seen + t[(l + 1) % 130];
}

// CHECK: void k(
// CHECK: uint step = 3;
// CHECK: index[item] = l * step;
// CHECK: before[item] = out[g];
// CHECK: seen[item] = t[130 - 1 - l];
