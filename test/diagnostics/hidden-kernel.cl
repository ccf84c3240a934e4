// A kernel that only another device would see is easy to overlook.
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 -o %t 2>&1 | FileCheck %s
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 -Dcl_khr_fp16 -o %t 2>&1 | count 0

// CHECK: .cl:[[@LINE+1]]:{{[0-9]+}}: warning: a kernel in a branch that is not taken here is not folded
#ifdef cl_khr_fp16
kernel void k(global uint *out) { out[get_global_id(0)] = 1; }
#endif

// CHECK: warning: the program defines no kernel, so nothing is folded
