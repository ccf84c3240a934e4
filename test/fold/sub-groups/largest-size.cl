// No sub-group is larger than the physical group, and the number that says so is one token.
// RUN: %clfold %s -cl-std=CL2.0 --local-size 256 --max-work-group-size 12 -o %t.cl
// RUN: cat %t.cl | %filecheck %s
// RUN: %clfold %s -cl-std=CL2.0 --local-size 256 --max-work-group-size 1 -o %t.cl

kernel void k(global uint *out) { out[get_global_id(0)] = get_max_sub_group_size(); }

// CHECK: void k(
// CHECK: = 8u < get_max_sub_group_size() ? 8u : get_max_sub_group_size();
