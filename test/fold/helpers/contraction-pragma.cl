// FP_CONTRACT OFF inside a helper must still govern its arithmetic, and literals must keep every
// bit.
// local 130; args floats, floats
// RUN: %compare %s
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 | %filecheck %s

float advance(local float *t, float x) {
#pragma OPENCL FP_CONTRACT OFF
  uint l = get_local_id(0);
  t[l] = x * 1.0000001f + 0x1.fffffep-2f;
  barrier(CLK_LOCAL_MEM_FENCE);
  float y = x * t[130 - 1 - l] - 0.33333334f;
  barrier(CLK_LOCAL_MEM_FENCE);
  return y * y - x;
}

kernel void k(global const float *in, global float *out) {
  local float t[130];
  uint g = get_global_id(0);
  out[g] = advance(t, advance(t, in[g]));
}

// CHECK: void k(
// CHECK: #pragma OPENCL FP_CONTRACT OFF
// CHECK: t[l] = x[item] * 1.0000001f + 0x1.fffffep-2f;
