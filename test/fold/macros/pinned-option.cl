// An integer -D that the fold rests on is checked when the output is built. All are listed.
// RUN: %clfold %s --max-work-group-size 12 -DN=64 -DSCALE=1.5f -o %t
// RUN: cat %t | %filecheck %s
// RUN: %clang -x cl -fsyntax-only %t -DN=64 -DSCALE=1.5f
// RUN: not %clang -x cl -fsyntax-only %t -DN=128 -DSCALE=1.5f 2>&1 | FileCheck %s --check-prefix PIN
// RUN: not %clang -x cl -fsyntax-only %t -DN=64u -DSCALE=1.5f 2>&1 | FileCheck %s --check-prefix PIN
// RUN: not %clang -x cl -fsyntax-only %t -DN=32+32 -DSCALE=1.5f 2>&1 | FileCheck %s --check-prefix PIN
// RUN: not %clang -x cl -fsyntax-only %t -DSCALE=1.5f 2>&1 | FileCheck %s --check-prefix PIN

kernel __attribute__((reqd_work_group_size(N, 1, 1))) void k(global float *out) {
  out[get_global_id(0)] *= SCALE;
}

// CHECK: // Build it with the options that it was folded with:
// CHECK-NEXT: // -DN=64
// CHECK-NEXT: // -DSCALE=1.5f
// PIN: error: "clfold: this program was folded with -DN=64. Build it with that option, or fold
