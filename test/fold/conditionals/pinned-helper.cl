// A branch that is not taken would make a plain helper ask for an id, so it is never allowed.
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 -o %t
// RUN: %clang -x cl -fsyntax-only %t
// RUN: not %clang -x cl -fsyntax-only %t -DSALTED 2>&1 | FileCheck %s

uint salt(void) {
#ifdef SALTED
  return get_local_id(0);
#else
  return 0;
#endif
}

kernel void k(global uint *out) { out[get_global_id(0)] = salt(); }

// CHECK: error: "clfold: this program was folded for another branch of '#ifdef SALTED'.
