// Finds, for each 64-bit query, the entry with the smallest Hamming distance.
uint hamming(ulong a, ulong b) {
  uint count = 0;
  for (ulong differing = a ^ b; differing; differing >>= 1)
    count += differing & 1;
  return count;
}

kernel void nearest(global const ulong *queries, global const ulong *entries, uint entry_count,
                    global uint *best) {
  ulong query = queries[get_global_id(0)];
  uint least = 65;
  for (uint at = 0; at < entry_count; at++) {
    uint bits = hamming(query, entries[at]);
    if (bits < least) {
      least = bits;
      best[get_global_id(0)] = at;
    }
  }
}
