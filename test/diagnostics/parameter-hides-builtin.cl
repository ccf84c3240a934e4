// RUN: %exits 1 %clfold %s --local-size 130 --max-work-group-size 12 2>&1 | FileCheck %s

// CHECK: .cl:[[@LINE+1]]:{{[0-9]+}}: error: the parameter 'get_group_id' hides a name
kernel void k(global uint *out, uint get_group_id) { out[get_global_id(0)] = get_group_id; }
