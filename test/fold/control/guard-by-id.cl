// A barrier sits under a test of the global id that whole groups pass or fail together.
// local 130; groups 3; args words, words, uint 260
// RUN: %compare %s
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 -o %t
// RUN: cat %t | %filecheck %s
// RUN: cat %t | %filecheck %s --check-prefix BARRIERS

kernel void k(global const uint *in, global uint *out, uint n) {
  local uint t[130];
  uint l = get_local_id(0);
  uint g = get_global_id(0);
  out[g] = 1;
  if (g < n) {
    t[l] = in[g];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[g] = t[129 - l];
  }
}

// CHECK: void k(
// CHECK: bool takes_branch = g < n;
// CHECK: t[l] = in[g];
// CHECK: {{^}}  barrier(CLK_LOCAL_MEM_FENCE);
// CHECK: bool takes_branch = g < n;

// BARRIERS: void k(
// BARRIERS: barrier(
// BARRIERS-NOT: barrier(
