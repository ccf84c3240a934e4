// A kernel that keeps its size needs an unfolded copy of a kernel that it calls, defined above it.
// RUN: %exits 1 %clfold %s --local-size 130 --max-work-group-size 12 --kernel inner 2>&1 | FileCheck %s

kernel void inner(global uint *out);
// CHECK: .cl:[[@LINE+1]]:{{[0-9]+}}: error: this function stays unfolded but calls the kernel 'inner'
kernel void outer(global uint *out) { inner(out); }
kernel void inner(global uint *out) { out[get_global_id(0)] = 1; }
