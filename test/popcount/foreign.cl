// Other compilers' spellings keep their conversions and result types.
// local 64; groups 4; expect popcount
// RUN: %clfold %s --remarks 2> %t.said | %filecheck %s
// RUN: FileCheck %s --check-prefix=SAID < %t.said
// RUN: %clfold %s -o %t.cl
// RUN: %clfold %t.cl | cmp - %t.cl
// RUN: %compare %s

// SAID: remark: '__popc' is mapped to the 32-bit popcount

#ifndef REFERENCE
kernel void k(global const uint *in, global uint *out) {
  uint g = get_global_id(0);
  long x = upsample(in[g], in[g + 1]);
  out += 12 * g;
  // CHECK: out[0] = ((int)clfold_popcount_uint(x)) - 40 < 0;
  // CHECK: out[1] = ((int)clfold_popcount_ulong((int)x));
  // CHECK: out[2] = ((ushort)clfold_popcount_uint((ushort)(x)));
  // CHECK: out[3] = clfold_popcount_uint((char)x);
  out[0] = __popc(x) - 40 < 0;
  out[1] = __popcll((int)x);
  out[2] = __popcnt16(x);
  out[3] = __popcnt((char)x);
  out[4] = __popcnt64(x) + sizeof(__popcnt64(x));
  out[5] = popcnt((char)x);
  out[6] = __builtin_popcountll((ulong)x) + __builtin_popcount(__builtin_popcountl(x));
  vstore4(convert_uint4(popcnt(as_short4(x))), 2, out);
}
#else
kernel void reference(global const uint *in, global uint *out) {
  uint g = get_global_id(0);
  long x = upsample(in[g], in[g + 1]);
  out += 12 * g;
  out[0] = 1;
  out[1] = popcount((long)(int)x);
  out[2] = popcount((ushort)x);
  out[3] = popcount((int)(char)x);
  out[4] = popcount(x) + 8;
  out[5] = popcount((uchar)x);
  out[6] = popcount(x) + popcount(popcount(x));
  vstore4(convert_uint4(popcount(as_ushort4(x))), 2, out);
}
#endif
