// Loops that reuse a counter get one each, and the variable that is left goes.
// RUN: %clfold %s --trace-passes -o %t --local-size 64 --max-work-group-size 16 2>&1 | %filecheck %s

kernel void k(global uint *a) {
  int i;
  for (i = 0; i < 3; i++)
    barrier(CLK_GLOBAL_MEM_FENCE);
  for (i = get_local_id(0); i < 99; i += 64)
    a[i]++;
}

// CHECK-LABEL: k after lift
// CHECK: int i;
// CHECK-NEXT: for (i=0; i<3; i++)
// CHECK-LABEL: k after counters
// CHECK: int i;
// CHECK-NEXT: for (int i = 0; i<3; i++)
// CHECK: for (int i = local_id; i<99; i+=64)
// CHECK-LABEL: k after unread
// CHECK-NEXT: {
// CHECK-NEXT: for (int i = 0;
// CHECK-LABEL: k after gotos
