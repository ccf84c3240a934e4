// Kernels of three sizes, one too small to need folding at most limits, share helpers that use ids.
// local 192; kernels a b small
// RUN: %compare %s --drivers oclgrind
// RUN: %clfold %s --max-work-group-size 12 | %filecheck %s

uint opposite(void) { return get_local_size(0) - 1 - get_local_id(0); }

uint mirrored(local uint *t, uint v) {
  t[get_local_id(0)] = v;
  barrier(CLK_LOCAL_MEM_FENCE);
  return t[opposite()];
}

kernel __attribute__((reqd_work_group_size(192, 1, 1))) void a(global const uint *in,
                                                               global uint *out) {
  local uint t[192];
  out[get_global_id(0)] += mirrored(t, in[get_global_id(0)]);
}

kernel __attribute__((reqd_work_group_size(110, 1, 1))) void b(global const uint *in,
                                                               global uint *out) {
  local uint t[110];
  out[get_global_id(0)] ^= mirrored(t, in[get_global_id(0)]) + opposite();
}

kernel __attribute__((reqd_work_group_size(8, 1, 1))) void small(global const uint *in,
                                                                 global uint *out) {
  local uint t[8];
  out[get_global_id(0)] -= mirrored(t, in[get_global_id(0)]) * opposite();
}

// CHECK: uint opposite_folded(size_t local_id) { return 192 - 1 - local_id; }
// CHECK: reqd_work_group_size(12, 1, 1))) void a(
// CHECK: uint opposite_folded_2(size_t local_id) { return 110 - 1 - local_id; }
// CHECK: reqd_work_group_size(11, 1, 1))) void b(
// CHECK: reqd_work_group_size(8, 1, 1))) void small(
// CHECK: -= mirrored(t, in[get_global_id(0)]) * opposite();
