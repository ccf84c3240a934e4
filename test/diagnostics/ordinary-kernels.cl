// Code that only resembles a hazard gets no warning.
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 -o %t 2>&1 | count 0
// RUN: grep '^//  .*physical size 12' %t | count 5

kernel void synchronised(global uint *out, volatile local uint *t) {
  uint l = get_local_id(0);
  for (uint s = 64; s > 0; s /= 2) {
    if (l < s)
      t[l] += t[l + s];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[l] = t[0];
}

kernel void own_element(global uint *out, volatile local uint *t) {
  uint l = get_local_id(0);
  t[l] = out[l];
  out[l] = t[l] + 1;
}

kernel void serial_scan(local uint *t) {
  if (get_local_id(0) == 0)
    for (uint i = 1; i < 130; i++)
      t[i] += t[i - 1];
}

kernel void retry(volatile global uint *product) {
  uint seen;
  do
    seen = *product;
  while (atomic_cmpxchg(product, seen, seen * 3) != seen);
}

kernel void queue(global uint *out, local uint *next) {
  for (uint job = atomic_inc(next); job < 1000; job = atomic_inc(next))
    out[job] = job;
}
