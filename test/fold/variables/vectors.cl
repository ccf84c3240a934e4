// Vectors live across barriers are read and written in part, through swizzles.
// local 130
// RUN: %compare %s
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 | %filecheck %s

kernel void k(global const uint *in, global uint *out) {
  local uint t[130];
  uint l = get_local_id(0);
  uint g = get_global_id(0);
  uint v = in[g];
  uint4 a = vload4(g, in);
  uint3 b = a.zyx;
  uchar8 c = as_uchar8(a.hi);
  t[l] = a.y;
  barrier(CLK_LOCAL_MEM_FENCE);
  a.y = a.y * 3 + t[(l + 7) % 130];
  barrier(CLK_LOCAL_MEM_FENCE);
  a.wx = b.xy;
  b.z += v;
  c.odd = c.even + (uchar4)(1, 2, 3, 4);
  t[l] = a.s3;
  barrier(CLK_LOCAL_MEM_FENCE);
  a.s3 = a.s3 * 3 + t[(l + 64) % 130];
  barrier(CLK_LOCAL_MEM_FENCE);
  a.lo += as_uint2(c.s76543210);
  vstore4(a + (uint4)(b, v), g, out);
}

// CHECK: void k(
// CHECK: uint3 b[11];
// CHECK: a[item].wx = b[item].xy;
