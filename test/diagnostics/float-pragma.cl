// A helper cannot be inlined where other pragmas would change its arithmetic.
// RUN: %exits 1 %clfold %s --local-size 130 --max-work-group-size 12 2>&1 | FileCheck %s

// CHECK: .cl:[[@LINE+1]]:{{[0-9]+}}: error: 'synced' must move to where other floating-point pragmas hold
float synced(float x) {
  barrier(CLK_LOCAL_MEM_FENCE);
  return x * x + x;
}

#pragma clang fp reassociate(on)
kernel void k(global float *out) { out[get_global_id(0)] = synced(out[get_global_id(0)]); }
