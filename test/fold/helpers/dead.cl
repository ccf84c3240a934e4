// A private helper that has lost its callers goes, with its prototype and its comments.
// local 32
// RUN: %compare %s --drivers oclgrind
// RUN: %clfold %s --local-size 32 --max-work-group-size 8 -o %t
// RUN: cat %t | %filecheck %s --implicit-check-not 'uint swap(' --implicit-check-not Trades \
// RUN:   --implicit-check-not 'uint lane(' --implicit-check-not 'uint twice(' \
// RUN:   --implicit-check-not diagnostic --implicit-check-not 'end of'
// RUN: %clang -x cl -fsyntax-only -Wall -Werror %t
// RUN: not %clang -x cl -fsyntax-only %t -DLOOSE 2>&1 | grep 'error: "clfold: .*LOOSE'

static uint swap(local uint *t, uint v);

static uint plain(uint v) { return v + 1; }

// The place in the group.
static uint lane(void) { return get_local_id(0); }

/* Trades values with
   the neighbour. */
static uint swap(local uint *t, uint v) {
#define PARTNER 1
  t[lane()] = plain(v);
  barrier(CLK_LOCAL_MEM_FENCE);
  v = t[lane() ^ PARTNER];
#ifndef LOOSE
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  return v;
} // end of swap

// Trades twice.
static inline uint twice(local uint *t, uint v) { return swap(t, 3 * swap(t, v)); }

kernel void k(global const uint *in, global uint *out) {
  local uint t[32];
  out[get_global_id(0)] = twice(t, in[get_global_id(0)]) + PARTNER;
}

// CHECK:      static uint plain(uint v) { return v + 1; }
// CHECK-NEXT: #define PARTNER 1
// CHECK-NEXT: #ifdef LOOSE
// CHECK:      // The place in the group.
// CHECK-NEXT: // lane() for a folded group
// CHECK-NEXT: static uint lane_folded(
// CHECK:      kernel void k(
