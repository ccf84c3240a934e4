// Past the third dimension ids are 0 and sizes are 1, whatever the driver would answer.
// local 70
// RUN: %compare %s
// RUN: %clfold %s --local-size 70 --max-work-group-size 12 | %filecheck %s

#ifndef REFERENCE
kernel void k(global uint *in, global uint *out) {
  out[get_global_id(0)] = in[0] * get_local_size(3) + get_global_size(4) + get_local_id(7);
}
#else
kernel void reference(global uint *in, global uint *out) { out[get_global_id(0)] = in[0] + 1; }
#endif

// CHECK: void k(
// CHECK: = in[0] * (size_t)1 + 1 + 0;
