// RUN: %exits 1 %clfold %s --local-size 130 --max-work-group-size 12 -cl-std=CL2.0 2>&1 | FileCheck %s

kernel void k(global uint *out) {
  // CHECK: .cl:[[@LINE+1]]:{{[0-9]+}}: error: blocks cannot be folded; use a function
  out[get_global_id(0)] = ^{ return get_local_id(0); }();
}
