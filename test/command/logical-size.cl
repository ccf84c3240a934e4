// The attribute comes first, then a size given by name, then the bare size.
// RUN: %clfold %s --local-size named=8,4 --local-size 10 --max-work-group-size 16 | %filecheck %s

kernel __attribute__((reqd_work_group_size(64, 1, 1))) void fixed() {}
kernel void named() {}
kernel void rest() {}

// CHECK: fixed: logical size 64, physical size 16 (4 items each, strided)
// CHECK-NEXT: named: logical size 8x4, physical size 8x2 (2 items each, strided)
// CHECK-NEXT: rest: logical size 10, physical size 10 (it fits)
// CHECK: reqd_work_group_size(16, 1, 1)
// CHECK: reqd_work_group_size(8, 2, 1)
// CHECK: reqd_work_group_size(10, 1, 1)
