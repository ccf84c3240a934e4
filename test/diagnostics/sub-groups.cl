// Sub-group functions need a mapping that keeps sub-groups whole and wide enough.
// DEFINE: %{fold} = %clfold %s -cl-std=CL2.0 --local-size 128 -o %t
// RUN: %exits 1 %{fold} --max-work-group-size 64 --layout blocked 2>&1 \
// RUN:   | FileCheck %s --check-prefix MAPPING
// RUN: %exits 1 %{fold} --physical-size 48 2>&1 | FileCheck %s --check-prefix MAPPING
// RUN: %exits 1 %{fold} --max-work-group-size 12 2>&1 | FileCheck %s --check-prefix NARROW
// RUN: %{fold} --max-work-group-size 16 2>&1 | FileCheck %s --check-prefix WIDTH

kernel void k(global uint *out) {
  // MAPPING: .cl:[[@LINE+3]]:{{[0-9]+}}: error: sub-group functions need the strided layout
  // NARROW: .cl:[[@LINE+2]]:{{[0-9]+}}: error: this kernel needs sub-groups of at least 16 {{.*}} to 8;
  // WIDTH: .cl:[[@LINE+1]]:{{[0-9]+}}: warning: after folding, a sub-group has at most 16 work-items
  out[get_global_id(0)] = sub_group_broadcast(out[get_global_id(0)], 15);
}
