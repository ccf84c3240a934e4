// Every work-item function of OpenCL 1.2 in three dimensions, with an offset.
// local 6,5,4; groups 2,3,2; offset 11,0,7
// RUN: %compare %s
// RUN: %clfold %s --local-size 6,5,4 --max-work-group-size 12 | %filecheck %s

kernel void k(global const uint *in, global uint *out) {
  local uint t[120];
  uint l = (get_local_id(2) * 5 + get_local_id(1)) * 6 + get_local_id(0);
  uint g = ((get_group_id(2) * 3 + get_group_id(1)) * 2 + get_group_id(0)) * 120 + l;
  t[l] = in[g];
  barrier(CLK_LOCAL_MEM_FENCE);
  global uint *o = out + 14 * g;
  o[0] = get_global_id(0);
  o[1] = get_global_id(1);
  o[2] = get_global_id(2);
  o[3] = get_global_size(0);
  o[4] = get_global_size(1);
  o[5] = get_global_size(2);
  o[6] = get_local_size(0);
  o[7] = get_local_size(1);
  o[8] = get_local_size(2);
  o[9] = get_num_groups(0) + 16 * get_num_groups(1) + 256 * get_num_groups(2);
  o[10] = get_global_offset(0) + 16 * get_global_offset(1) + 256 * get_global_offset(2);
  o[11] = get_work_dim();
  o[12] = t[120 - 1 - l];
}

// CHECK: void k(
// CHECK: global_y = get_global_offset(1) + get_group_id(1) * 5 + local_y;
// CHECK: o[4] = get_num_groups(1) * 5;
// CHECK: o[6] = get_local_size(0);
// CHECK: o[7] = 5;
// CHECK: o[11] = get_work_dim();
