// Every logical item performs each atomic once, even where all its operands are uniform.
// local 130; groups 3
// RUN: %compare %s
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 -o %t
// RUN: cat %t | %filecheck %s
// RUN: cat %t | %filecheck %s --check-prefix BARRIERS

kernel void k(global const uint *in, global uint *out) {
  local uint t[130];
  uint l = get_local_id(0);
  uint g = get_global_id(0);
  uint v = in[g];
  local uint next;
  local uint top;
  if (l == 0) next = top = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint ticket = atomic_inc(&next);
  atomic_max(&top, v);
  atomic_add(out + 1000, 3);
  t[ticket] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&t[ticket], ticket);
  atomic_xor(out + 1001 + v % 8, v);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[g] = t[l] + next + top;
}

// CHECK: void k(
// CHECK: uint ticket[11];
// CHECK: ticket[item] = atomic_inc(&next);
// CHECK-NOT: }
// CHECK: atomic_add(out + 1000, 3);

// BARRIERS: void k(
// BARRIERS-COUNT-3: barrier(
// BARRIERS-NOT: barrier(
