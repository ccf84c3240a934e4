// A conditional that decides on a barrier is checked again, whichever way it went.
// local 130; options -DMIRROR
// RUN: %compare %s --drivers oclgrind
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 -DMIRROR -o %t.on
// RUN: %clang -x cl -fsyntax-only %t.on -DMIRROR
// RUN: not %clang -x cl -fsyntax-only %t.on 2>&1 | FileCheck %s
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 -o %t.off
// RUN: %clang -x cl -fsyntax-only %t.off
// RUN: not %clang -x cl -fsyntax-only %t.off -DMIRROR 2>&1 | FileCheck %s

kernel void k(global const uint *in, global uint *out) {
  local uint t[130];
  uint v = in[get_global_id(0)];
#ifdef MIRROR
  t[get_local_id(0)] = v;
  barrier(CLK_LOCAL_MEM_FENCE);
  v += t[129 - get_local_id(0)];
#endif
  out[get_global_id(0)] = v;
}

// CHECK: error: "clfold: this program was folded for another branch of '#ifdef MIRROR'. Fold the
