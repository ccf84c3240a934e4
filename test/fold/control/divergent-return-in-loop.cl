// Undefined but common on GPUs: the low items retire trip by trip, and only the last one finishes.
// local 128
// RUN: %compare %s
// RUN: %clfold %s --local-size k=128 --kernel k --max-work-group-size 12 | %filecheck %s

kernel void k(global const uint *in, global uint *out) {
  local uint t[128];
  uint l = get_local_id(0);
  uint g = get_global_id(0);
  uint v = in[g];
  uint r = 128 - 1 - l;
  t[r] = v;
  for (uint s = 128 / 2; s > 0; s /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (r >= s) return;
    t[r] = t[r] * 3 + t[r + s];
    out[g] = t[r];
  }
  out[g] ^= 1;
}

kernel void reference(global const uint *in, global uint *out) {
  local uint t[128];
  uint l = get_local_id(0);
  uint g = get_global_id(0);
  uint v = in[g];
  uint r = 128 - 1 - l;
  t[r] = v;
  for (uint s = 128 / 2; s > 0; s /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (r < s) {
      t[r] = t[r] * 3 + t[r + s];
      out[g] = t[r];
    }
  }
  if (r == 0) out[g] ^= 1;
}

// CHECK: void k(
// CHECK: bool returned[11] = {false};
// CHECK: for (uint s = 128 / 2; s > 0; s /= 2) {
// CHECK-NEXT: barrier(
// CHECK: if (r >= s) {
// CHECK-NEXT: returned[item] = true;
