// A folded kernel that does not fit is refused.
// RUN: %clfold %s --local-size 500 --max-work-group-size 100 -o %t.cl
// RUN: %exits 1 %clfold %t.cl --max-work-group-size 64 2>&1 | FileCheck %s
// RUN: %exits 1 %clfold %t.cl --physical-size 32 2>&1 | FileCheck %s
// RUN: %exits 1 %clfold %t.cl --local-size k=400 2>&1 | FileCheck %s

// CHECK: error: 'k' is already folded from 500 to 96 work-items, {{.*}}; fold the original instead
kernel void k(global uint *out) { out[get_global_id(0)] = 1; }
