// Undefined but common on GPUs: items past the end of the data return before a barrier.
// local 130; args words, words, uint 200
// RUN: %compare %s
// RUN: %clfold %s --local-size k=130 --kernel k --max-work-group-size 12 | %filecheck %s

kernel void k(global const uint *in, global uint *out, uint n) {
  local uint t[130];
  uint l = get_local_id(0);
  uint g = get_global_id(0);
  if (g >= n) return;
  t[l] = in[g];
  barrier(CLK_LOCAL_MEM_FENCE);
  uint count = min(130u, n - (g - l));
  out[g] = t[count - 1 - l % count];
}

kernel void reference(global const uint *in, global uint *out, uint n) {
  uint l = get_local_id(0);
  uint g = get_global_id(0);
  uint count = min(130u, n - (g - l));
  if (g < n) out[g] = in[g - l + count - 1 - l % count];
}

// CHECK: void k(
// CHECK: bool returned[11] = {false};
// CHECK-NOT: return;
// CHECK: returned[item] = true;
// CHECK: barrier(
// CHECK: if (returned[item])
// CHECK-NEXT: continue;
