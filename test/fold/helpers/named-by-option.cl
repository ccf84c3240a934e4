// An option chooses what an unfolded kernel calls, so no helper is dead.
// local 32; kernels k; unseen -DSTEP=shifted
// RUN: %compare %s --drivers oclgrind -- --kernel k

#ifndef STEP
#define STEP tripled
#endif
static uint tripled(uint v) { return v * 3; }
static uint shifted(uint v) { return v + get_local_id(0); }
kernel void other(global uint *a) { a[0] = STEP(a[1]); }
kernel void k(global uint *in, global uint *out) {
  out[get_global_id(0)] = shifted(in[get_global_id(0)]);
}
