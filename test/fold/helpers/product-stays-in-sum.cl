// A product is added to the result of a helper with a barrier; hoisting the product alone loses the
// fused multiply-add.
// local 130; args floats, floats
// RUN: %compare %s
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 | %filecheck %s

float mirrored(local float *t, float v) {
  t[get_local_id(0)] = v;
  barrier(CLK_LOCAL_MEM_FENCE);
  return t[129 - get_local_id(0)];
}

kernel void k(global const float *in, global float *out) {
  local float t[130];
  float x = in[get_global_id(0)];
  out[get_global_id(0)] = x * 1.37f + mirrored(t, x);
}

// CHECK: void k(
// CHECK: out[global_id] = x[item] * 1.37f + mirrored_result;
