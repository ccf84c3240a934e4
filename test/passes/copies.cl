// A temporary goes if it is only copied. It stays if the types differ, or its source changes.
// RUN: %clfold %s --trace-passes -o %t --local-size 64 --max-work-group-size 16 2>&1 | %filecheck %s

uint wait(uint v) {
  barrier(CLK_LOCAL_MEM_FENCE);
  return v + 1;
}
kernel void k(global uint *a) {
  uint v = a[get_local_id(0)];
  uint declared = wait(v);
  v = wait(declared);
  uint chosen = v > 3 ? wait(v) : 7;
  float converted = wait(chosen);
  a[get_local_id(0)] = converted;
}

// CHECK-LABEL: k after gotos
// CHECK: uint declared = wait_result;
// CHECK: v=wait_result;
// CHECK: chosen := wait_result;
// CHECK: uint chosen = chosen;
// CHECK-LABEL: k after copies
// CHECK-NOT: wait_result
// CHECK: uint declared = v+1;
// CHECK-NOT: wait_result
// CHECK: v = declared+1;
// CHECK-NEXT: uint chosen;
// CHECK-NOT: wait_result
// CHECK: chosen := v+1;
// CHECK-NOT: uint chosen
// CHECK: uint wait_result = chosen+1;
// CHECK-NEXT: float converted = wait_result;
// CHECK-LABEL: k after casts
