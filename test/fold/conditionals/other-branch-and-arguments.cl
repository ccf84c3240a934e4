// A parameter cannot stand for its argument if another branch hides that name, or takes its address.
// local 32; unseen -DOTHER
// RUN: %compare %s --drivers oclgrind

uint hides(uint passed, uint start) {
  barrier(CLK_LOCAL_MEM_FENCE);
  uint sum = start;
#ifdef OTHER
  for (uint i = 0; i < 3; i++)
    sum += passed;
#endif
  return sum + passed;
}

uint changes(uint passed, uint *other) {
  *other += 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  return passed;
}

kernel void k(global uint *in, global uint *out) {
  uint v = in[get_global_id(0)], w = 0;
  uint *p = &w;
#ifdef OTHER
  p = &v;
#endif
  for (uint i = 7; i < 9; i++)
    out[get_global_id(0)] += hides(i, w);
  out[get_global_id(0)] += changes(v, p);
}
