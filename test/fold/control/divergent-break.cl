// All items leave the loop on the same trip, but through different break statements.
// local 130
// RUN: %compare %s
// RUN: %clfold %s --local-size k=130 --kernel k --max-work-group-size 12 | %filecheck %s

kernel void k(global const uint *in, global uint *out) {
  local uint t[130];
  uint l = get_local_id(0);
  uint g = get_global_id(0);
  uint v = in[g];
  for (uint i = 0;; i++) {
    t[l] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    v = v * 3 + t[(l + 1) % 130];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i == 2 && l % 3 == 0) {
      v += 100;
      break;
    }
    v ^= l;
    if (i == 2 && l % 3 == 1) break;
    v *= 5;
    if (i >= 2) {
      v--;
      break;
    }
  }
  t[l] = v;
  barrier(CLK_LOCAL_MEM_FENCE);
  v = v * 3 + t[(l + 2) % 130];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[g] = v;
}

// PoCL 3.1 and 7.1 give wrong results for k.
kernel void reference(global const uint *in, global uint *out) {
  local uint t[130];
  uint l = get_local_id(0);
  uint g = get_global_id(0);
  uint v = in[g];
  for (uint i = 0; i < 2; i++) {
    t[l] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    v = v * 3 + t[(l + 1) % 130];
    barrier(CLK_LOCAL_MEM_FENCE);
    v = (v ^ l) * 5;
  }
  t[l] = v;
  barrier(CLK_LOCAL_MEM_FENCE);
  v = v * 3 + t[(l + 1) % 130];
  barrier(CLK_LOCAL_MEM_FENCE);
  v = l % 3 == 0 ? v + 100 : l % 3 == 1 ? v ^ l : (v ^ l) * 5 - 1;
  t[l] = v;
  barrier(CLK_LOCAL_MEM_FENCE);
  v = v * 3 + t[(l + 2) % 130];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[g] = v;
}

// CHECK: void k(
// CHECK: __local uint votes;
// CHECK: bool left_loop[11] = {false};
// CHECK: atomic_inc(&votes);
// CHECK: if (!any_item_left)
// CHECK-NEXT: break;
// CHECK: if (i == 2 && l % 3 == 0) {
// CHECK: left_loop[item] = true;
