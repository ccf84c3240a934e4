// Declarations that a type or a loop hint names outlive the count, and constants stay constants.
// local 64; expect popcount
// RUN: %clfold %s | %filecheck %s
// RUN: %compare %s

constant uchar ones[256] = {
#define ROW4(n) n, n + 1, n + 1, n + 2
#define ROW16(n) ROW4(n), ROW4(n + 1), ROW4(n + 1), ROW4(n + 2)
#define ROW64(n) ROW16(n), ROW16(n + 1), ROW16(n + 1), ROW16(n + 2)
  ROW64(0), ROW64(1), ROW64(1), ROW64(2)};

uint named_in_a_type(uint x) {
  ulong t = x;
  {
    // CHECK: uint t = 0,
    uint t = x, n = 0;
    while (t) { t &= t - 1; n++; }
    __typeof__(t) r = n;
    return (r - 40) >> 31;
  }
}

uint named_in_a_hint(global const uint *in) {
  // CHECK: const int bits = 32;
  const int bits = 32;
  uint n = 0;
  for (int i = 0; i < bits; i++) n += (in[0] >> i) & 1;
#pragma unroll bits
  for (int i = 0; i < 32; i++) n ^= in[i];
  return n;
}

static uint with_long_long(ulong x) {
  // CHECK: return clfold_popcount_ulong(x);
  uint n = 0;
  for (; x != 0ULL; x &= x - 1ULL) n++;
  return n;
}

// A true count that is used on is no near miss.
uint at_least_one(uint x) {
  // CHECK: uint n = clfold_popcount_uint(x);
  uint n = 0;
  for (; x; x &= x - 1) n++;
  return max(n, 1u);
}

kernel void k(global const uint *in, global uint *out) {
  uint g = get_global_id(0);
  global const uchar *byte = (global const uchar *)(in + g);
  out += 4 * g;
  out[0] = named_in_a_type(in[g]) + named_in_a_hint(in + g);
  // CHECK: out[1] = ((uchar)clfold_popcount_uint(*byte++));
  out[1] = ones[*byte++];
  out[2] = *byte + at_least_one(g);
  // CHECK: case 3:
  switch (g)
  case __builtin_popcount(0x70): out[3] = 1;
}
