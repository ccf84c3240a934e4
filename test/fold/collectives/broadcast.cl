// A broadcast names a logical item, here one beyond the physical size in both dimensions.
// local 13,10; options -cl-std=CL2.0
// RUN: %compare %s --drivers oclgrind
// RUN: %clfold %s --local-size 13,10 --max-work-group-size 12 -cl-std=CL2.0 | %filecheck %s

#ifdef REFERENCE
kernel void reference(global const uint *in, global uint *out) {
  uint source = (get_group_id(1) * 10 + 8) * 26 + get_group_id(0) * 13 + 11;
  out[get_global_id(1) * 26 + get_global_id(0)] = in[source];
}
#else
kernel void k(global const uint *in, global uint *out) {
  out[get_global_linear_id()] = work_group_broadcast(in[get_global_linear_id()], 11, 8);
}
#endif

// CHECK: 4 more bytes of local memory
// CHECK: __local uint group_uints[1];
// CHECK-NOT: {{work_group_broadcast\(|get_global_linear_id}}
