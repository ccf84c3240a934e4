// A function without a body might hold a barrier. It matters only to a kernel that must be folded.
// RUN: %exits 1 %clfold %s --local-size 130 --max-work-group-size 12 2>&1 | FileCheck %s --strict-whitespace
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 --kernel other -o %t 2>&1 | count 0
// RUN: %clfold %s --local-size 12 --max-work-group-size 12 -o %t 2>&1 | count 0

uint elsewhere(void);

kernel void k(global uint *out) {
  // CHECK: .cl:[[@LINE+1]]:12: error: 'elsewhere' is not defined {{.*}}; add its definition
  out[0] = elsewhere();
  // CHECK-NEXT: {{^}}  out[0] = elsewhere();
  // CHECK-NEXT: {{^}}           ^
}

kernel void other(global uint *out) { out[get_global_id(0)] = 1; }
