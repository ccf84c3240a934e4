// A group of one lane has no barriers and no votes, even in a loop that items leave one by one.
// local 30
// RUN: %compare %s --limits 1
// RUN: %clfold %s --local-size 30 --max-work-group-size 1 \
// RUN:   | %filecheck %s --implicit-check-not 'barrier(' --implicit-check-not atomic

kernel void k(global const uint *in, global uint *out) {
  local uint t[30];
  uint l = get_local_id(0);
  for (uint i = l; i < l + 3; i++) {
    t[l] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] += t[29 - l];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

// CHECK: physical size 1 (30 items each, strided){{$}}
// CHECK: reqd_work_group_size(1, 1, 1)
// CHECK: uint i[30];
