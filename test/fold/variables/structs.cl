// Nested structs and a union, initialised by braces and copied whole, live across barriers.
// local 130
// RUN: %compare %s --drivers oclgrind
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 | %filecheck %s

typedef struct {
  uchar tag;
  uint x[2];
} Inner;

typedef struct {
  Inner inner;
  ulong wide;

  union {
    uint word;
    uchar bytes[4];
  } u;
} Outer;

kernel void k(global const uint *in, global uint *out) {
  local uint t[130];
  uint l = get_local_id(0);
  uint g = get_global_id(0);
  uint v = in[g];
  Outer a = {{l, {v, ~v}}, (ulong)v * v, {v}};
  Outer b = a;
  t[l] = a.inner.x[1];
  barrier(CLK_LOCAL_MEM_FENCE);
  a.inner.x[1] = a.inner.x[1] * 3 + t[(l + 3) % 130];
  barrier(CLK_LOCAL_MEM_FENCE);
  b.inner = a.inner;
  a.u.bytes[l & 3] = 9;
  t[l] = b.u.word;
  barrier(CLK_LOCAL_MEM_FENCE);
  b.u.word = b.u.word * 3 + t[(l + 77) % 130];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[g] = a.u.word + b.u.word * 5 + b.inner.x[1] + b.inner.tag + (b.wide >> 32);
}

// CHECK: void k(
// CHECK: Outer a[11];
// CHECK: uint v = in[g];
// CHECK: b[item] = a[item];
// CHECK: a[item].u.bytes[l & 3] = 9;
