// The driver sees other versions of a constant and of two types. So the guard may not end its loop,
// and each size must stay a size_t.
// local 32; unseen -DOTHER
// RUN: %compare %s --drivers oclgrind

#define DEFINE(type, name) typedef type name;
#ifdef OTHER
constant int halo = -2;
DEFINE(int, Count)
#define MEMBER int
#else
constant int halo = 0;
DEFINE(uint, Count)
#define MEMBER uint
#endif

kernel void k(global uint *in, global uint *out) {
  uint l = get_local_id(0);
  if (l + halo < 28)
    out[4 * get_global_id(0)] = 1;
  barrier(CLK_GLOBAL_MEM_FENCE);
  Count count = -(in[l] & 3);
  __typeof__(count) copy = count;
  struct Own {
    MEMBER n;
  } own = {count};
  out[4 * get_global_id(0) + 1] = count < get_local_size(0);
  out[4 * get_global_id(0) + 2] = copy < get_local_size(0);
  out[4 * get_global_id(0) + 3] = own.n < get_local_size(0);
}
