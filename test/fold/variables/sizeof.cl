// sizeof and vec_step must see the declared type, not widened storage or a pointer.
// local 130
// RUN: %compare %s --drivers oclgrind
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 | %filecheck %s

kernel void k(global const uint *in, global uint *out) {
  local uint t[130];
  uint l = get_local_id(0);
  uint g = get_global_id(0);
  uint v = in[g];
  uint a[5] = {v, l};
  uchar c = v;
  ushort3 s = (ushort3)(v);
  ulong grid[2][3] = {{v}};
  t[l] = v;
  barrier(CLK_LOCAL_MEM_FENCE);
  v = v * 3 + t[(l + 1) % 130];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = 0; i < sizeof a / sizeof *a; i++) v += a[i] * (i + 1);
  v += sizeof(c) + 3 * sizeof s + 5 * vec_step(s) + 7 * sizeof grid[0] + sizeof(t) + sizeof(c + v) +
       11 * sizeof(get_local_id(0));
  out[g] = v + c + s.z + grid[0][0];
}

// CHECK: void k(
// CHECK: uint a[11][5];
// CHECK: i < sizeof a[0] / sizeof *a[0];
// CHECK: vec_step(s[0])
