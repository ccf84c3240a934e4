// Without any barrier, a bounds check returns and a parameter is modified, once per item.
// local 250; groups 3; args words, words, uint 700
// RUN: %compare %s --drivers oclgrind
// RUN: %clfold %s --local-size 250 --max-work-group-size 12 | %filecheck %s

kernel void k(global const uint *in, global uint *out, uint n) {
  uint g = get_global_id(0);
  if (g >= n || g % 7 == 0) return;
  n -= g;
  out += g;
  *out += in[g] + n * get_local_id(0) + get_global_size(0);
}

// CHECK: void k(
// CHECK-NOT: [item]
// CHECK: for (int item = 0; item < 21; item++) {
// CHECK: uint own_n = n;
// CHECK: if (g >= own_n || g % 7 == 0) continue;
// CHECK-NOT: {{barrier\(|\[item\]}}
