#include "count.h"

uint twice(uint x) {
  uint n = 0;
  for (; x; x &= x - 1)
    n++;
  return 2 * n;
}

#ifdef BROKEN
int broken(void) { return 1 + unknown; }
uint twice(uint x) { return 0; }
#endif

kernel void k(global uint *a) { a[get_global_id(0)] = almost(a[0]) + twice(a[1]); }
