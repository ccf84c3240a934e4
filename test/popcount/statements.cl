// Counts inside a kernel: what is used afterwards keeps its value, and other statements stay.
// local 64; groups 8; expect popcount
// RUN: %clfold %s | %filecheck %s
// RUN: %compare %s
// RUN: %compare %s --limits 12,1

#define PAIRS(x) ((x) - (((x) >> 1) & 0x55555555u))
#define NIBBLES(x) ((PAIRS(x) & 0x33333333u) + ((PAIRS(x) >> 2) & 0x33333333u))
#define COUNT(x) ((((NIBBLES(x) + (NIBBLES(x) >> 4)) & 0x0F0F0F0Fu) * 0x01010101u) >> 24)
#define UNROLL _Pragma("unroll")
#define STRIDE 12

kernel void k(global const uint *in, global uint *out) {
  local uint shared[64];
  uint g = get_global_id(0);
  out += g * STRIDE;

  // CHECK:      uint unrelated = 7; // Stays.
  // CHECK-NEXT: uint x = 0, n = clfold_popcount_uint(in[g]);
  // CHECK-NEXT: out[0] = n + x + unrelated;
  uint unrelated = 7; // Stays.
  uint x = in[g], n = 0;
  while (x) {
    x &= x - 1;
    n++;
  }
  out[0] = n + x + unrelated;

  // CHECK:      for (uint word = 0; word < 3; word++)
  // CHECK-NEXT:   n += clfold_popcount_uint(in[g + word] ^ (in[word] * g));
  for (uint word = 0; word < 3; word++)
    for (uint rest = in[g + word] ^ (in[word] * g); rest; rest &= rest - 1) n++;
  out[1] = n;

  // CHECK:      if (g & 1) { n += clfold_popcount_uint(x); x = 0; }
  // CHECK-NEXT: else x++;
  x = in[g + 1] * 3 + n;
  if (g & 1) while (x) n += x & 1, x >>= 1;
  else x++;
  out[2] = n + x;

  // CHECK:     out[3] = n;
  // CHECK-NOT: unroll
  // CHECK:     n += clfold_popcount_uint(g);
  // CHECK:     do {} while (0); n += clfold_popcount_uint(x);
  out[3] = n;
#pragma unroll
  for (int i = 0; i < 32; i++) n += (g >> i) & 1;
  out[4] = n;
  UNROLL for (int i = 0; i < 32; i++) n += (x >> i) & 1;

  // CHECK: shared[get_local_id(0)] = n + clfold_popcount_uint(in[g] * 5 + n + x);
  shared[get_local_id(0)] = n + COUNT(in[g] * 5 + n + x);
  barrier(CLK_LOCAL_MEM_FENCE);

  // CHECK:      uint v = shared[63 - get_local_id(0)] * in[g];
  // CHECK-NEXT: if (clfold_popcount_uint(v) > 15)
  uint v = shared[63 - get_local_id(0)] * in[g];
  v = v - ((v >> 1) & 0x55555555);
  v = (v & 0x33333333) + ((v >> 2) & 0x33333333);
  if ((((v + (v >> 4) & 0xF0F0F0F) * 0x1010101) >> 24) > 15)
    out[5] = 1;

  // A step that is read afterwards, or on the next trip, keeps its statements.
  // CHECK: w -= (w >> 1) & 0x55555555;
  uint w = in[g];
  for (int trip = 0; trip < 2; trip++) {
    w -= (w >> 1) & 0x55555555;
    w = (w & 0x33333333) + ((w >> 2) & 0x33333333);
    out[6 + trip] = (((w + (w >> 4)) & 0x0F0F0F0F) * 0x01010101) >> 24;
  }

  // The operand must not come to mean the new variable.
  {
    uint t = x - ((x >> 1) & 0x55555555);
    t = (t & 0x33333333) + ((t >> 2) & 0x33333333);
    uint x = (((t + (t >> 4)) & 0x0F0F0F0F) * 0x01010101) >> 24;
    out[8] = x;
  }

  // CHECK: out[9] = as_uint((float)as_int(clfold_popcount_uint(
  out[9] = as_uint((float)as_int(COUNT(as_uint(in[g + 2]))));
}
