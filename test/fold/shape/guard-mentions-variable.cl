// The limit of a guard names a variable of the item's, but does not read it.
// local 70
// RUN: %compare %s --drivers oclgrind
// RUN: %clfold %s --local-size 70 --max-work-group-size 2 | %filecheck %s

kernel void k(global uint *in, global uint *out) {
  uint g = get_global_id(0);
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (get_local_id(0) < 3 * sizeof g)
    out[g] = in[g];
}

// CHECK: if (local_id < 3 * sizeof g)
// CHECK: else if (item * 2u > (3 * sizeof g))
// CHECK-NEXT: break;
