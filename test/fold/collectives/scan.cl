// Scans follow the logical order of items in either layout.
// local 130; options -cl-std=CL2.0
// RUN: %compare %s --drivers oclgrind
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 -cl-std=CL2.0 | %filecheck %s

#ifdef REFERENCE
kernel void reference(global const uint *in, global uint *out) {
  uint g = get_global_id(0), sum = in[g], most = 0;
  for (uint i = g - get_local_id(0); i < g; i++) {
    sum += in[i];
    most = max(most, in[i]);
  }
  out[2 * g] = sum;
  out[2 * g + 1] = most;
}
#else
kernel void k(global const uint *in, global uint *out) {
  uint g = get_global_id(0);
  out[2 * g] = work_group_scan_inclusive_add(in[g]);
  out[2 * g + 1] = work_group_scan_exclusive_max(in[g]);
}
#endif

// CHECK: void k(
// CHECK: // work_group_scan_inclusive_add{{$}}
// CHECK: // work_group_scan_exclusive_max{{$}}
