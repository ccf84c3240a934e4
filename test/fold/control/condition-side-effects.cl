// Conditions of barrier statements have side effects that every item must perform exactly once.
// local 130
// RUN: %compare %s --drivers oclgrind
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 | %filecheck %s

kernel void k(global const uint *in, global uint *out) {
  local uint t[130];
  uint l = get_local_id(0);
  uint g = get_global_id(0);
  uint v = in[g];
  uint n = 3;
  uint mine = l;
  while (mine += v, n--) {
    t[l] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    v = v * 3 + t[(l + 1) % 130];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if ((out[2 * g + 1] += mine, ++n) == 0) {
    t[l] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    v = v * 3 + t[(l + 2) % 130];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  switch (mine++, n++) {
  case 0:
    t[l] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    v = v * 3 + t[(l + 3) % 130];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[2 * g] = v + mine + n;
}

// CHECK: void k(
// CHECK: mine[item] += v[item];
// CHECK: if (!n[item]--) {
// CHECK: takes_branch[item] = {{.*}}++n[item]) == 0;
// CHECK: selector[item] = n[item]++;
