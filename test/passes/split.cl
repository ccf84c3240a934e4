// Per-item statements enter item loops. A divergent exit becomes a flag and a vote.
// RUN: %clfold %s --trace-passes -o %t --local-size 64 --max-work-group-size 16 2>&1 | %filecheck %s

kernel void k(global uint *a) {
  int l = get_local_id(0);
  while (a[l]--)
    barrier(CLK_GLOBAL_MEM_FENCE);
  if (l)
    return;
  a[0] = 1;
}

// CHECK-LABEL: k after classify
// CHECK: // divergent
// CHECK-NEXT: while (a[l]--) {
// CHECK-LABEL: k after split
// CHECK: bool returned[4] = {false};
// CHECK: for (;;) {
// CHECK-NEXT: bool any_item_left = false;
// CHECK-NEXT: for each item {
// CHECK-NEXT: if (left_loop) {
// CHECK: if (!a[l]--) {
// CHECK-NEXT: left_loop = true;
// CHECK: any_item_left = true;
// CHECK: atomic_inc(&votes);
// CHECK: if (!any_item_left) {
// CHECK-NEXT: break;
// CHECK: returned = true;
// CHECK-LABEL: k after unread flags
// CHECK-NOT: returned
// CHECK: bool left_loop[4] = {false};
// CHECK-NOT: returned
// CHECK-LABEL: k after place
