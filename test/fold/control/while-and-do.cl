// A while loop that runs zero times in group 0, and a do loop whose condition is false at once.
// local 130; groups 3
// RUN: %compare %s
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 -o %t
// RUN: cat %t | %filecheck %s
// RUN: grep -v on_pocl %t | %filecheck %s --check-prefix BARRIERS

kernel void k(global const uint *in, global uint *out) {
  local uint t[130];
  uint l = get_local_id(0);
  uint g = get_global_id(0);
  uint v = in[g];
  uint n = get_group_id(0) * 2;
  while (n > 0) {
    t[l] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    v = v * 3 + t[(l + n) % 130];
    barrier(CLK_LOCAL_MEM_FENCE);
    n--;
  }
  do {
    t[l] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    v = v * 3 + t[(l + 7) % 130];
    barrier(CLK_LOCAL_MEM_FENCE);
    n++;
  } while (n < get_group_id(0) * 2);
  out[g] = v + n;
}

// CHECK: void k(
// CHECK: uint n = get_group_id(0) * 2;
// CHECK: while (n > 0) {
// CHECK: n--;
// CHECK: do {
// CHECK: } while (n < get_group_id(0) * 2);

// BARRIERS: void k(
// The count leaves out those that only PoCL runs.
// BARRIERS-COUNT-4: barrier(
// BARRIERS-NOT: barrier(
