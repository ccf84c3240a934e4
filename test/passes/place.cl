// Only a value that crosses a barrier, and cannot be worked out again, needs an array.
// RUN: %clfold %s --trace-passes -o %t --local-size 64 --max-work-group-size 16 2>&1 | %filecheck %s

kernel void k(global uint *a) {
  int l = get_local_id(0);
  uint loaded = a[l];
  uint brief = a[l + 64];
  uint reused = brief;
  a[l] = reused;
  barrier(CLK_GLOBAL_MEM_FENCE);
  reused = a[63 - l];
  a[l + 64] = loaded + reused;
}

// CHECK-LABEL: k after unread flags
// CHECK: for each item {
// CHECK-NEXT: int l = local_id;
// CHECK-NEXT: uint loaded = a[l];
// CHECK-LABEL: k after place
// CHECK: // one for each item
// CHECK-NEXT: uint loaded[4];
// CHECK-NEXT: // one for each lane
// CHECK-NEXT: uint reused;
// CHECK: loaded := a[l];
// CHECK-NEXT: // lives in this loop
// CHECK-NEXT: uint brief =
// CHECK: barrier(
// CHECK: // recomputed
// CHECK-NEXT: int l = local_id;
// CHECK-LABEL: k after initialisers
