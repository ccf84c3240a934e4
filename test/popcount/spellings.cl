// Every function here is a bit count, and each must be proved to be one.
// local 64; groups 8; expect popcount
// RUN: %clfold %s --remarks -o %t.cl 2> %t.said
// RUN: grep -E 'remark|warning' %t.said | FileCheck %s --implicit-check-not=remark --implicit-check-not=warning
// RUN: %compare %s

#define ROW4(n) n, n + 1, n + 1, n + 2
#define ROW16(n) ROW4(n), ROW4(n + 1), ROW4(n + 1), ROW4(n + 2)
#define ROW64(n) ROW16(n), ROW16(n + 1), ROW16(n + 1), ROW16(n + 2)
constant uchar ones[256] = {ROW64(0), ROW64(1), ROW64(1), ROW64(2)};
enum { Pairs = 0x55555555, Nibbles = 0x33333333 };
typedef ulong Board;

int signed_swar(int x) {
  // CHECK: :[[@LINE+1]]:3: remark: proved equal to the 32-bit count of 'x' for every input
  x = x - ((x >> 1) & Pairs);
  x = (x & Nibbles) + ((x >> 2) & Nibbles);
  return (((x + (x >> 4)) & 0x0F0F0F0F) * 0x01010101) >> 24;
}

uint remainder_255(Board b) {
  // CHECK: :[[@LINE+1]]:3: remark: proved equal to the 64-bit count of 'b'
  b -= (b >> 1) & (~0UL / 3);
  b = (b & (~0UL / 5)) + ((b >> 2) & (~0UL / 5));
  return ((b + (b >> 4)) & (~0UL / 17)) % 255;
}

uint spread_by_product(uchar x) {
  // CHECK: :[[@LINE+1]]:3: remark: proved equal to the 8-bit count of 'x'
  return (x * 0x200040008001UL & 0x111111111111111UL) % 0xf;
}

uint dense(uint x) {
  // CHECK: :[[@LINE+1]]:3: remark: proved equal to the 32-bit count of 'x'
  uint n = 8 * sizeof(x);
  x = ~x;
  while (x) {
    n--;
    x &= x - 1;
  }
  return n;
}

uint lowest_bit(ulong x) {
  // CHECK: :[[@LINE+1]]:3: remark: proved equal to the 64-bit count of 'x'
  uint n = 0;
  if (x) do ++n; while (x ^= x & -x);
  return n;
}

uint size_counter(ulong x) {
  // CHECK: :[[@LINE+1]]:3: remark: proved equal to the 64-bit count of 'x'
  size_t n = 0;
  for (size_t i = 0; i < sizeof(ulong) * 8; i++)
    n += (x & (1UL << i)) != 0;
  return n;
}

uint sign_bit(int x) {
  // CHECK: :[[@LINE+1]]:3: remark: proved equal to the 32-bit count of 'x'
  uint n = 0;
  for (; x; x = (uint)x << 1)
    n += x < 0;
  return n;
}

uint halving(uint x) {
  // CHECK: :[[@LINE+1]]:3: remark: proved equal to the 32-bit count of 'x'
  uint n = 0;
  while (true) {
    if (x == 0) break;
    n += x % 2 == 1 ? 1 : 0;
    x /= 2;
  }
  return n;
}

uint shifted_differences(ushort x) {
  // CHECK: :[[@LINE+1]]:3: remark: proved equal to the 16-bit count of 'x'
  uint n = x;
  while (x >>= 1) n -= x;
  return n;
}

uint leading_zeros(uint x) {
  // CHECK: :[[@LINE+1]]:3: remark: proved equal to the 32-bit count of 'x'
  uint n = 0;
  for (; x; n++) x ^= 0x80000000u >> clz(x);
  return n;
}

uint rotating(uint x) {
  // CHECK: :[[@LINE+1]]:3: remark: proved equal to the 32-bit count of 'x'
  uint n = 0;
  for (uint i = 0; i < 32; i++) n += min(rotate(x, i) & 0x80000000u, 1u);
  return n;
}

uint mask_tables(uint x) {
  // CHECK: :[[@LINE+1]]:3: remark: proved equal to the 32-bit count of 'x'
  const uint masks[] = {0x55555555, 0x33333333, 0x0F0F0F0F, 0x00FF00FF, 0x0000FFFF};
  for (int i = 0; i < 5; i++) x = (x & masks[i]) + ((x >> (1 << i)) & masks[i]);
  return x;
}

uint table_in_a_constant(uint x) {
  // CHECK: :[[@LINE+1]]:3: remark: proved equal to the 32-bit count of 'x'
  uint n = 0;
  for (; x; x >>= 4) n += (0x4332322132212110UL >> (x & 15) * 4) & 15;
  return n;
}

uint one_entry(uchar x) {
  // CHECK: :[[@LINE+1]]:3: remark: proved equal to the 8-bit count of 'x'
  return ones[x];
}

uint through_a_pointer(uint x) {
  // CHECK: :[[@LINE+1]]:3: remark: proved equal to the 32-bit count of 'x'
  uchar *bytes = (uchar *)&x;
  return ones[bytes[0]] + ones[bytes[1]] + ones[bytes[2]] + ones[bytes[3]];
}

uint through_a_vector(uint x) {
  // CHECK: :[[@LINE+1]]:3: remark: proved equal to the 32-bit count of 'x'
  uchar4 b = as_uchar4(x);
  return ones[b.x] + ones[b.y] + ones[b.z] + ones[b.w];
}

uint merge(uint x, uint mask, uint by) { return (x & mask) + ((x >> by) & mask); }
uint from_helpers(ushort x) {
  // CHECK: :[[@LINE+1]]:3: remark: proved equal to the 16-bit count of 'x'
  return merge(merge(merge(merge(x, 0x5555, 1), 0x3333, 2), 0x0F0F, 4), 0xFF, 8);
}

uint written_out(uchar x) {
  // CHECK: :[[@LINE+1]]:3: remark: proved equal to the 8-bit count of 'x'
  return !!(x & 1) + !!(x & 2) + !!(x & 4) + !!(x & 8) + !!(x & 16) + !!(x & 32) + !!(x & 64) + (x > 127);
}

uint hamming(ulong a, ulong b) {
  // CHECK: :[[@LINE+1]]:3: remark: proved equal to the 64-bit count of 'a ^ b'
  uint n = 0;
  for (int i = 0; i < 64; i++) n += ((a >> i) & 1) != ((b >> i) & 1);
  return n;
}

uint hamming_by_clearing(uint a, uint b) {
  // CHECK: :[[@LINE+1]]:3: remark: proved equal to the 32-bit count of 'a ^ b'
  uint n = 0, different = a ^ b;
  for (; different; different &= different - 1) n++;
  return n;
}

char8 vector_of_bytes(char8 x) {
  // CHECK: :[[@LINE+1]]:3: remark: proved equal to the 8-bit count of 'x'
  char8 n = 0;
  for (char i = 0; i < 8; i++) n -= ((x >> i) & (char)1) != (char)0;
  return n;
}

kernel void k(global const uint *in, global uint *out) {
  size_t g = get_global_id(0);
  uint x = g < 33 ? (uint)((1UL << g) - 1) : in[g], y = in[g + 1];
  ulong wide = upsample(x, g < 33 ? x : y);
  out += 8 * g;
  out[0] = signed_swar(x) | remainder_255(wide) << 8 | spread_by_product(x) << 16 | dense(x) << 24;
  out[1] = lowest_bit(wide) | size_counter(wide) << 8 | sign_bit(x) << 16 | halving(x) << 24;
  out[2] = shifted_differences(x) | leading_zeros(x) << 8 | rotating(x) << 16 | mask_tables(x) << 24;
  out[3] = table_in_a_constant(x) | one_entry(x) << 8 | through_a_pointer(x) << 16 | through_a_vector(x) << 24;
  out[4] = from_helpers(x) | written_out(x) << 8 | hamming(wide, y) << 16 | hamming_by_clearing(x, y) << 24;
  vstore2(as_uint2(vector_of_bytes(as_char8(wide))), 0, out + 5);
}
