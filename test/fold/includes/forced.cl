// Drivers have no -include, so such a file is always pasted.
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 -include %S/Inputs/mirror.h -o %t
// RUN: cat %t | %filecheck %s
// RUN: %clang -x cl -fsyntax-only %t

kernel void k(global uint *out, local uint *t) { out[get_global_id(0)] = mirrored(t, 1); }

// CHECK: uint mirrored(local uint *t, uint v) {
// CHECK: kernel void k(
