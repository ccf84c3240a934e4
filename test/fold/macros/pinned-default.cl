// An option could override a default size that the fold has used. The build checks that none does.
// RUN: %clfold %s --max-work-group-size 12 -o %t
// RUN: %clang -x cl -fsyntax-only %t
// RUN: not %clang -x cl -fsyntax-only %t -DN=128 2>&1 | FileCheck %s

#ifndef N
#define N 64
#endif

kernel __attribute__((reqd_work_group_size(N, 1, 1))) void k(global uint *out) {
  out[get_global_id(0)] = get_local_size(0);
}

// CHECK: error: "clfold: this program was folded for the default N=64. Build it with that value
