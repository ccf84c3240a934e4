// The whole group takes break and continue between the barriers of an endless loop.
// local 130
// RUN: %compare %s
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 -o %t
// RUN: cat %t | %filecheck %s
// RUN: grep -v on_pocl %t | %filecheck %s --check-prefix BARRIERS

kernel void k(global const uint *in, global uint *out) {
  local uint t[130];
  uint l = get_local_id(0);
  uint g = get_global_id(0);
  uint v = in[g];
  uint i = 0;
  for (;;) {
    i++;
    t[l] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    v = v * 3 + t[(l + 1) % 130];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i % 2) continue;
    v += l;
    t[l] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    v = v * 3 + t[(l + 2) % 130];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i > 2 + get_group_id(0) * 2) break;
    v ^= i;
    t[l] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    v = v * 3 + t[(l + 3) % 130];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[g] = v + i;
}

// CHECK: void k(
// CHECK-NOT: votes
// CHECK: uint i = 0;
// CHECK: if (i % 2) continue;
// CHECK: if (i > 2 + get_group_id(0) * 2) break;

// BARRIERS: void k(
// The count leaves out those that only PoCL runs.
// BARRIERS-COUNT-6: barrier(
// BARRIERS-NOT: barrier(
