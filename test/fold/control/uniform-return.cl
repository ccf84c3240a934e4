// Whole groups return before, between and inside barrier statements.
// local 130; groups 4
// RUN: %compare %s --drivers oclgrind
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 -o %t
// RUN: cat %t | %filecheck %s
// RUN: grep -v on_pocl %t | %filecheck %s --check-prefix BARRIERS

kernel void k(global const uint *in, global uint *out) {
  local uint t[130];
  uint l = get_local_id(0);
  uint g = get_global_id(0);
  uint v = in[g];
  if (get_group_id(0) == 0) return;
  t[l] = v;
  barrier(CLK_LOCAL_MEM_FENCE);
  v = v * 3 + t[(l + 1) % 130];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[g] = v;
  if (get_group_id(0) == 1) return;
  for (uint i = 0; i < 3; i++) {
    t[l] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    v = v * 3 + t[(l + 2) % 130];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[g] += v;
    if (get_group_id(0) == 2 && i == 1) return;
  }
  out[g] ^= 1;
}

// CHECK: void k(
// CHECK-NOT: returned
// CHECK: if (get_group_id(0) == 0) return;
// CHECK: if (get_group_id(0) == 2 && i == 1) return;

// BARRIERS: void k(
// The count leaves out those that only PoCL runs.
// BARRIERS-COUNT-4: barrier(
// BARRIERS-NOT: barrier(
