// Assembly that names the physical work-item cannot be folded.
// RUN: %exits 1 %clfold %s --local-size 130 --max-work-group-size 12 2>&1 | FileCheck %s

kernel void k(global uint *out) {
  uint lane;
  // CHECK: .cl:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}} work-item or its neighbours
  __asm__("mov.u32 %0, %%laneid;" : "=r"(lane));
  out[get_global_id(0)] = lane;
}
