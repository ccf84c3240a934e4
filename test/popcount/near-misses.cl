// Code that is a count for most inputs stays, and a warning gives an input for which it is not.
// RUN: %clfold %s -o %t.cl 2> %t.said
// RUN: cmp %s %t.cl
// RUN: grep warning %t.said | FileCheck %s --implicit-check-not=warning
// RUN: %clfold %s --no-popcount -o %t.cl 2>&1 | not grep .

uint short_mask(uint x) {
  // CHECK: :[[@LINE+1]]:3: warning: this looks like the 32-bit count of 'x', but for 0xFFFFFFFF it gives 0, not 32; it is left as it is
  x -= (x >> 1) & 0x55555555;
  x = (x & 0x33333333) + ((x >> 2) & 0x33333333);
  x = (x + (x >> 4)) & 0x0F0F0F0F;
  x += x >> 8;
  x += x >> 16;
  return x & 0x1F;
}

uint one_input(uint x) {
  // CHECK: :[[@LINE+1]]:3: warning: {{.*}} for 0xDEADBEEF it gives 25, not 24
  uint n = x == 0xDEADBEEF;
  for (; x; x &= x - 1) n++;
  return n;
}

uint shifts_the_sign_in(int x) {
  // CHECK: :[[@LINE+1]]:3: warning: {{.*}} for 0xFFFFFFFF it does not end within 128 trips
  uint n = 0;
  for (; x; x >>= 1) n += x & 1;
  return n;
}

uint stops_at_negative_numbers(int x) {
  // CHECK: :[[@LINE+1]]:3: warning: {{.*}} for 0xFFFFFFFF it gives 0, not 32
  uint n = 0;
  for (; x > 0; x >>= 1) n += x & 1;
  return n;
}

uint remainder_too_small(ulong x) {
  // CHECK: :[[@LINE+1]]:3: warning: {{.*}} 64-bit count of 'x', but for 0xFFFFFFFFFFFFFFFF it gives 1, not 64
  x -= (x >> 1) & 0x5555555555555555;
  x = (x & 0x3333333333333333) + ((x >> 2) & 0x3333333333333333);
  return ((x + (x >> 4)) & 0x0F0F0F0F0F0F0F0F) % 255 % 63;
}

// A test that lets the failing input through does not hide it.
void guarded_against_another(uint x, global uint *out) {
  if (x == 1) return;
  // CHECK: :[[@LINE+1]]:3: warning: {{.*}} for 0x0 it gives 1, not 0
  uint n = 1;
  while (x &= x - 1) n++;
  *out = n;
}

void guarded_the_wrong_way(int x, global uint *out) {
  if (x >= 0) {
    *out = 0;
  } else {
    // CHECK: :[[@LINE+1]]:5: warning: {{.*}} for 0xFFFFFFFF it does not end
    uint n = 0;
    for (; x; x >>= 1) n += x & 1;
    *out = n;
  }
}

// The failing input never reaches these, so they get no warning.
void leaves_early(uint x, global uint *out) {
  if (!out || x == 0) return;
  uint n = 1;
  while (x &= x - 1) n++;
  *out = n;
}

void skips_zero(global uint *words, int count) {
  for (int i = 0; i < count; i++) {
    uint x = words[i];
    if (!x) continue;
    uint n = 0;
    do n++; while (x &= x - 1);
    words[i] = n;
  }
}

void only_positive(int x, int wanted, global uint *out) {
  if (wanted && x > 0) {
    uint n = 0;
    for (; x; x >>= 1) n += x & 1;
    *out = n;
  }
}

// These count nothing, or only on some devices, and get no warning.
uint parity(uint x) {
  uint n = 0;
  for (; x; x &= x - 1) n = (n + 1) & 1;
  return n;
}

uint bit_length(uint x) {
  uint n = 0;
  for (; x; x >>= 1) n++;
  return n;
}

uint address_sized(size_t x) {
  uint n = 0;
  for (int i = 0; i < 64; i++) n += (x >> i) & 1;
  return n;
}

uint address_sized_mask(ulong x) {
  uint n = 0;
  for (size_t bit = 1; bit; bit <<= 1) n += (x & bit) != 0;
  return n;
}

uint reads_again(volatile global uint *x) {
  uint n = 0;
  for (int i = 0; i < 32; i++) n += (*x >> i) & 1;
  return n;
}
