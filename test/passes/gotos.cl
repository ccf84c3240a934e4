// Gotos become a sealed block, a jump out of a block, or a state machine.
// RUN: %clfold %s --trace-passes -o %t --local-size 64 --max-work-group-size 16 2>&1 | %filecheck %s

kernel void k(global uint *a, int n) {
  int l = get_local_id(0);
again:
  if (a[l]-- > 9)
    goto again;
  if (n)
    goto past;
  barrier(CLK_GLOBAL_MEM_FENCE);
past:
  a[l]++;
back:
  barrier(CLK_LOCAL_MEM_FENCE);
  if (--n > 0)
    goto back;
}

// CHECK-LABEL: k after unread
// CHECK: goto again;
// CHECK: goto past;
// CHECK: goto back;
// CHECK-LABEL: k after gotos
// CHECK: // sealed
// CHECK-NEXT: {
// CHECK-NEXT: again:;
// CHECK: goto past;
// CHECK: barrier(CLK_GLOBAL_MEM_FENCE);
// CHECK-NEXT: past:;
// CHECK: int resume_at = 0;
// CHECK: for (;;) {
// CHECK-NEXT: // sealed
// CHECK: goto after_barrier_1;
// CHECK: back:;
// CHECK-NEXT: resume_at = 1;
// CHECK-NEXT: goto pause;
// CHECK: pause:;
// CHECK-NEXT: barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
// CHECK-LABEL: k with its facts
