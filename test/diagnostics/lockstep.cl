// A reduction that leaves out its last barriers gets one warning, which says whether warps survive.
// RUN: %clfold %s --local-size 256 --max-work-group-size 12 -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefixes CHECK,SPLIT
// RUN: %clfold %s --local-size 256 --max-work-group-size 100 -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefixes CHECK,KEPT
// RUN: %clfold %s --local-size 256 --max-work-group-size 256 -o %t 2>&1 | count 0

kernel void k(global uint *out, volatile local uint *t) {
  uint l = get_local_id(0);
  t[l] = out[l];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (l < 32) {
    t[l] += t[l + 32];
    // CHECK: .cl:[[@LINE+1]]:{{[0-9]+}}: warning: this reads what a neighbouring work-item wrote
    t[l] += t[l + 16];
    t[l] += t[l + 8];
  }
  out[l] = t[l];
}

// SPLIT-SAME: folding to 12 runs those work-items one after another
// KEPT-SAME: the fold keeps warps of up to 64 together
// CHECK-SAME: add barriers between the steps
// CHECK-NOT: warning:
