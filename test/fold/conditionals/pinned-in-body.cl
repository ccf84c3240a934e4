// The checks and macros of a folded body open that body, in their order.
// local 32; options -DMODE=1
// RUN: %compare %s --drivers oclgrind
// RUN: %clfold %s --local-size 32 --max-work-group-size 8 -DMODE=1 -o %t
// RUN: cat %t | %filecheck %s
// RUN: %clang -x cl -fsyntax-only %t -DMODE=1
// RUN: not %clang -x cl -fsyntax-only %t -DMODE=0 2>&1 | grep 'error: "clfold: .*MODE == 0'
// RUN: not %clang -x cl -fsyntax-only %t -DMODE=2 2>&1 | grep 'error: "clfold: .*MODE == 0'
// RUN: not %clang -x cl -fsyntax-only %t -DMODE=1 -DLOOSE 2>&1 | grep 'error: "clfold: .*LOOSE'

kernel void k(global const uint *in, global uint *out) {
  local uint t[32];
  t[get_local_id(0)] = in[get_global_id(0)];
#if MODE == 0
  return;
#elif MODE == 1
#define STEP 3
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  uint v = t[get_local_id(0) ^ STEP];
#ifndef LOOSE
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  t[get_local_id(0)] = v;
#ifndef LOOSE
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  out[get_global_id(0)] = t[31 - get_local_id(0)];
}

// CHECK:      kernel void k(global const uint *in, global uint *out) {
// CHECK-NEXT: #if MODE == 0
// CHECK-NEXT: #error
// CHECK-NEXT: #elif !(MODE == 1)
// CHECK-NEXT: #error
// CHECK-NEXT: #endif
// CHECK-NEXT: #define STEP 3
// CHECK-NEXT: #ifdef LOOSE
// CHECK-NEXT: #error
// CHECK-NEXT: #endif
// CHECK-NEXT: local uint t[32];
