// A group-wide vote in a helper is the loop condition, and continue must run it again.
// local 130
// RUN: %compare %s
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 -o %t
// RUN: cat %t | %filecheck %s
// RUN: grep -v on_pocl %t | %filecheck %s --check-prefix BARRIERS

bool anyone(local uint *flag, bool mine) {
  if (get_local_id(0) == 0) *flag = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (mine) atomic_or(flag, 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  bool result = *flag;
  barrier(CLK_LOCAL_MEM_FENCE);
  return result;
}

kernel void k(global const uint *in, global uint *out) {
  local uint flag;
  uint l = get_local_id(0);
  uint g = get_global_id(0);
  uint v = in[g] >> 26;
  uint trips = 0;
  while (anyone(&flag, v != 0)) {
    trips += l;
    if (v & 1) {
      v--;
      continue;
    }
    v /= 4;
  }
  out[g] = trips + in[g];
}

// CHECK: void k(
// CHECK-NOT: votes
// CHECK: for (;;) {
// CHECK-NEXT: // anyone(), inlined
// CHECK: bool result = *flag_2;

// BARRIERS: void k(
// The count leaves out those that only PoCL runs.
// BARRIERS-COUNT-3: barrier(
// BARRIERS-NOT: barrier(
