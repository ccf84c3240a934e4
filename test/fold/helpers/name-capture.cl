// Inlining must not let the caller's locals capture a helper's globals, types or labels.
// local 130
// RUN: %compare %s --drivers oclgrind
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 | %filecheck %s

constant uint bias = 1000;
typedef ushort Narrow;

uint scramble(uint x) { return x * 9; }

uint advance(local uint *t, uint v) {
  uint l = get_local_id(0);
  if (v & 1) goto skip;
  v += bias;
skip:
  t[l] = v;
  barrier(CLK_LOCAL_MEM_FENCE);
  v = v * 3 + t[(l + 1) % 130];
  barrier(CLK_LOCAL_MEM_FENCE);
  return scramble((Narrow)v);
}

kernel void k(global const uint *in, global uint *out) {
  local uint t[130];
  uint l = get_local_id(0);
  uint g = get_global_id(0);
  uint v = in[g];
  uint bias = l;
  uint scramble = g;
  typedef uchar Narrow;
  v = advance(t, v);
  if (v & 2) goto skip;
  v += (Narrow)(v + bias);
skip:
  v = advance(t, v);
  out[g] = v + scramble;
}

// CHECK: void k(
// CHECK: typedef uchar Narrow_2;
// CHECK: v_2[item] += bias;
// CHECK: scramble((Narrow)v_2[item]);
// CHECK: uint bias_2 = l;
