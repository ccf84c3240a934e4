// Lifting inlines what reaches a barrier, saves earlier operands, and answers for the logical group.
// RUN: %clfold %s --trace-passes -o %t --local-size 64 --max-work-group-size 16 2>&1 | %filecheck %s

uint wait(uint v) {
  barrier(CLK_LOCAL_MEM_FENCE);
  return v + get_local_size(0);
}
kernel void k(global uint *a) { a[get_global_id(0)] = a[0] + wait(get_local_id(0)); }

// CHECK-LABEL: k after lift
// CHECK: uint operand = a[0];
// CHECK-NEXT: // wait(), inlined
// CHECK-NEXT: uint v = local_id;
// CHECK-NEXT: barrier(CLK_LOCAL_MEM_FENCE);
// CHECK-NEXT: uint wait_result = v+(size_t)64;
// CHECK-NEXT: a[global_id]=operand+wait_result;
// CHECK-LABEL: k after counters
