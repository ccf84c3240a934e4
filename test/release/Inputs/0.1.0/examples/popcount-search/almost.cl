// The last mask is too narrow.
uint count_bits(uint x) {
  x -= (x >> 1) & 0x55555555;
  x = (x & 0x33333333) + ((x >> 2) & 0x33333333);
  x = (x + (x >> 4)) & 0x0f0f0f0f;
  return ((x * 0x01010101) >> 24) & 0x1f;
}

kernel void count(global uint *words) {
  words[get_global_id(0)] = count_bits(words[get_global_id(0)]);
}
