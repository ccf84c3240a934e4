// An id keeps its type where a variable deduces its own from it. A size keeps its distance from a
// keyword when it loses its cast.
// local 32
// RUN: %compare %s --drivers oclgrind

int width(void) { return(int)get_local_size(0); }

kernel void k(global uint *in, global uint *out) {
  __auto_type l = get_local_id(0);
  __auto_type n = get_local_size(0);
  out[get_global_id(0)] = (l - 5 < 3) + 2 * (n - 40 < 3) + width();
}
