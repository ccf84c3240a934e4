// A variable is renamed only if inlining has made its name mean another.
// RUN: %clfold %s --trace-passes -o %t --local-size 64 --max-work-group-size 16 2>&1 | %filecheck %s

void add(global uint *to, uint amount) {
  uint v = to[0];
  barrier(CLK_GLOBAL_MEM_FENCE);
  to[1] = v + amount;
}
kernel void k(global uint *a) {
  uint v = a[get_local_id(0)];
  add(a + 2 * get_local_id(0), v + 1);
  a[0] = v;
}

// CHECK-LABEL: k after ids
// CHECK: uint v[4];
// CHECK-NEXT: uint amount[4];
// CHECK-NEXT: uint v[4];
// CHECK-LABEL: k after names
// CHECK: uint v[4];
// CHECK-NEXT: uint amount[4];
// CHECK-NEXT: uint v_2[4];
// CHECK: to[1]=v_2[item]+amount[item];
// CHECK-NEXT: a[0]=v[item];
