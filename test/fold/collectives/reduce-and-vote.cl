// Reductions and votes cover the logical group, and the header says what local memory they take.
// local 130; options -cl-std=CL2.0
// RUN: %compare %s --drivers oclgrind
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 -cl-std=CL2.0 | %filecheck %s

#ifdef REFERENCE
kernel void reference(global const uint *in, global uint *out) {
  uint sum = 0, least = UINT_MAX;
  for (uint i = 0; i < 130; i++) {
    sum += in[get_group_id(0) * 130 + i];
    least = min(least, in[get_group_id(0) * 130 + i]);
  }
  ((global uint4 *)out)[get_global_id(0)] = (uint4)(sum, least, 1, 0);
}
#else
kernel void k(global const uint *in, global uint *out) {
  uint g = get_global_id(0);
  out[4 * g] = work_group_reduce_add(in[g]);
  out[4 * g + 1] = work_group_reduce_min(in[g]);
  out[4 * g + 2] = work_group_any(get_local_id(0) == 129) != 0;
  out[4 * g + 3] = work_group_all(get_local_id(0) != 129) != 0;
}
#endif

// CHECK: physical size 12 (11 items each, strided, 104 more bytes of local memory)
// CHECK: void k(
// CHECK: __local uint group_uints[13];
// CHECK-NOT: work_group_{{[a-z_]+\(}}
