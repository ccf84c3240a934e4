// Recursion is refused at the call that closes the cycle.
// RUN: %exits 1 %clfold %s --local-size 130 --max-work-group-size 12 2>&1 | FileCheck %s

uint odd(uint n);
uint even(uint n) { return n ? odd(n - 1) : 1; }
// CHECK: .cl:[[@LINE+1]]:{{[0-9]+}}: error: 'even' is recursive, which OpenCL C does not allow; use a loop
uint odd(uint n) { return n ? even(n - 1) : 0; }

kernel void k(global uint *out) { out[get_global_id(0)] = even(out[0]); }
