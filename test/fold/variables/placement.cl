// A uniform value stays scalar, one made of ids is recomputed, one that dies in its region stays
// there, and only the rest get an array.
// local 130; args words, words, uint 7
// RUN: %compare %s
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 | %filecheck %s \
// RUN:   --implicit-check-not '{{(uniform|mirror|brief)\[}}'

kernel void k(global const uint *in, global uint *out, uint n) {
  local uint t[130];
  uint uniform = n * get_group_id(0);
  uint mirror = 129 - get_local_id(0);
  uint loaded = in[get_global_id(0)];
  uint brief = loaded * 3;
  t[mirror] = brief + uniform;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = t[get_local_id(0)] + loaded + mirror + uniform;
}

// CHECK-DAG: {{^}}  uint uniform = n * get_group_id(0);
// CHECK-DAG: {{^}}  uint loaded[11];
// CHECK: uint mirror = 129 - local_id;
// CHECK: uint brief = loaded[item] * 3;
// CHECK: barrier(
// CHECK: uint mirror = 129 - local_id;
