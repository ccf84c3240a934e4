// Macros and comments stay as they were written, and the OpenCL header's macros are never expanded.
// local 130
// RUN: %compare %s --drivers oclgrind
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 | %filecheck %s

#define N 130
#define MIX(a, b) ((a) * 31 + (b))
#define PUBLISH(x) t[l] = (x) ^ as_uint(FLT_MAX); barrier(CLK_LOCAL_MEM_FENCE)

kernel void k(global const uint *in, global uint *out) {
  local uint t[N];
  uint l = get_local_id(0);
  uint v = in[get_global_id(0)];
  PUBLISH(v);
  // Read from the far end.
  out[get_global_id(0)] = MIX(v, t[N - 1 - l]); /* Done. */
}

// CHECK: local uint t[N];
// CHECK: t[l] = (v[item]) ^ as_uint(FLT_MAX);
// CHECK: barrier(CLK_LOCAL_MEM_FENCE);
// CHECK: // Read from the far end.
// CHECK: out[global_id] = MIX(v[item], t[N - 1 - l]); /* Done. */
