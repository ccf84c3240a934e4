// Barriers sit in the initialiser, condition and increment of a for loop, behind commas.
// local 130
// RUN: %compare %s --drivers oclgrind
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 -o %t
// RUN: cat %t | %filecheck %s
// RUN: grep -v on_pocl %t | %filecheck %s --check-prefix BARRIERS

kernel void k(global const uint *in, global uint *out) {
  local uint t[130];
  uint l = get_local_id(0);
  uint g = get_global_id(0);
  uint v = in[g];
  uint i;
  for (t[l] = v, i = 0; barrier(CLK_LOCAL_MEM_FENCE), i < 3;
       barrier(CLK_LOCAL_MEM_FENCE), t[l] = v, i++)
    v = v * 3 + t[(l + i + 1) % 130];
  out[g] = v;
}

// CHECK: void k(
// CHECK: for (;;) {
// CHECK-NEXT: barrier(
// CHECK-NEXT: if (!(i < 3))
// CHECK-NEXT: break;

// BARRIERS: void k(
// The count leaves out those that only PoCL runs.
// BARRIERS-COUNT-2: barrier(
// BARRIERS-NOT: barrier(
