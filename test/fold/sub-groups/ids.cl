// Sub-groups are counted and numbered across the logical group.
// local 96
// RUN: %clfold %s --local-size 96 --max-work-group-size 12 -cl-std=CL2.0 -o %t
// RUN: cat %t | %filecheck %s
// RUN: cat %S/Inputs/width-4.h %s > %t.original.cl
// RUN: cat %S/Inputs/width-4.h %t > %t.folded.cl
// RUN: %compare %t.original.cl --drivers oclgrind --against %t.folded.cl

kernel void k(global const uint *in, global uint *out) {
  uint g = get_global_id(0);
  out[4 * g] = get_sub_group_id();
  out[4 * g + 1] = get_num_sub_groups();
  out[4 * g + 2] = get_sub_group_local_id();
  out[4 * g + 3] = get_sub_group_size();
}

// CHECK: logical size 96, physical size 8
// CHECK: out[4 * g] = (uint)(local_id / 8) * get_num_sub_groups() + get_sub_group_id();
// CHECK: out[4 * g + 1] = get_num_sub_groups() * 12;
