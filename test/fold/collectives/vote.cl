// The last logical item swings a vote, and the header says what local memory that takes.
// local 130; options -cl-std=CL2.0
// RUN: %compare %s --drivers oclgrind
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 -cl-std=CL2.0 | %filecheck %s

#ifdef REFERENCE
kernel void reference(global const uint *in, global uint *out) {
  out[2 * get_global_id(0)] = get_group_id(0) == 1;
  out[2 * get_global_id(0) + 1] = get_group_id(0) != 1;
}
#else
kernel void k(global const uint *in, global uint *out) {
  uint g = get_global_id(0);
  out[2 * g] = work_group_any(g == 259) != 0;
  out[2 * g + 1] = work_group_all(g != 259) != 0;
}
#endif

// CHECK: physical size 12 (11 items each, strided, 52 more bytes of local memory)
// CHECK: void k(
// CHECK: __local int group_ints[13];
// CHECK-NOT: work_group_{{[a-z_]+\(}}
