// A macro changes meaning between a helper and its caller and between regions, so moved text
// changes too.
// local 130
// RUN: %compare %s --drivers oclgrind
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 | %filecheck %s

#define STEP 3
#define TYPE ushort

uint advance(local uint *t, uint v) {
  uint l = get_local_id(0);
  TYPE w = v;
  t[l] = v;
  barrier(CLK_LOCAL_MEM_FENCE);
  v = v * 3 + t[(l + STEP) % 130];
  barrier(CLK_LOCAL_MEM_FENCE);
  return v + w;
}

#undef STEP
#define STEP 5

kernel void k(global const uint *in, global uint *out) {
  local uint t[130];
  uint l = get_local_id(0);
  uint g = get_global_id(0);
  uint v = in[g];
#undef TYPE
#define TYPE uchar
  TYPE w = v;
  uint a[STEP] = {v};
  v = advance(t, v) + STEP;
#undef STEP
#define STEP 7
  t[l] = v;
  barrier(CLK_LOCAL_MEM_FENCE);
  v = v * 3 + t[(l + STEP) % 130];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[g] = v + w + a[0] + sizeof a;
}

// CHECK: void k(
// CHECK: TYPE w[11];
// CHECK: ushort w_2[11];
// CHECK: t[(l + 3) % 130];
// CHECK: v[item] = advance_result + 5;
// CHECK: t[(l + STEP) % 130];
