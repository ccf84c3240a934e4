// A variable is in scope in its own initialiser, also for the part that is inlined in front of it.
// local 32
// RUN: %compare %s --drivers oclgrind

uint set(uint *place, uint v) {
  *place = 5;
  barrier(CLK_LOCAL_MEM_FENCE);
  return v + *place;
}

kernel void k(global uint *in, global uint *out) {
  uint x = set(&x, in[get_global_id(0)]);
  out[get_global_id(0)] = x;
}
