// Strided copies, chained events and an event array stay in flight across barriers and loop trips.
// local 130
// RUN: %compare %s --drivers oclgrind
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 -o %t
// RUN: cat %t | %filecheck %s
// RUN: cat %t | %filecheck %s --check-prefix BARRIERS

kernel void k(global const uint *in, global uint *out) {
  local uint t[2][130];
  uint l = get_local_id(0);
  uint g = get_global_id(0);
  uint v = l;
  t[0][l] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  event_t e[2];
  e[0] = async_work_group_strided_copy(t[0], in + get_group_id(0), 130, 3, 0);
  for (uint i = 0; i < 3; i++) {
    uint next = (i + 1) & 1;
    if (i < 2) {
      e[next] = async_work_group_copy(t[next], in + i * 7, 100, 0);
      e[next] = async_work_group_copy(t[next] + 100, in + 500, 30, e[next]);
    }
    wait_group_events(1, &e[i & 1]);
    v = v * 3 + t[i & 1][(l + 40) % 130];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  prefetch(in + g, 1);
  out[g] = v;
}

// CHECK: void k(
// CHECK: // async_work_group_strided_copy
// CHECK: copy_to[element] = copy_from[element * 3];
// CHECK: prefetch(in + g, 1);

// BARRIERS: void k(
// The count includes those that separate item loops from the group's branches.
// BARRIERS-COUNT-4: barrier(
// BARRIERS-NOT: barrier(
