// Barrier-free helpers and macros ask for ids, also under divergent control and through (void)
// chains.
// local 130
// RUN: %compare %s
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 | %filecheck %s

#define LID get_local_id(0)
#define QUERY(what) get_##what(0)
#define ALIAS get_global_id
uint where(void);

static uint lane(void) { return LID; }

uint mirror() { return QUERY(local_size) - 1 - lane(); }

kernel void k(global const uint *in, global uint *out) {
  local uint t[130];
  uint v = in[where()];
  t[lane()] = v;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = 0; i < lane() % 3; i++) v += t[mirror()] + QUERY(global_size);
  out[ALIAS(0)] = v;
}

uint where(void) { return get_global_id(0); }

// CHECK: void k(
// CHECK-SAME: Folded below the helpers
// CHECK: uint where(void) { return get_global_id(0); }
// CHECK: static uint lane_folded(size_t local_id) { return local_id; }
// CHECK: t[lane_folded(local_id)] = v[item];
