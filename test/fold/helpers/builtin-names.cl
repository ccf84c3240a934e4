// After inlining, a variable must not hide a built-in, nor a member take a renamed type's name.
// local 32
// RUN: %compare %s --drivers oclgrind
// RUN: %clfold %s --local-size 32 --max-work-group-size 8 | %filecheck %s

uint larger(local uint *t, uint v) {
  typedef uchar T;
  struct Pair { uint T; } pair = {v};
  T min = v;
  t[get_local_id(0)] = v;
  barrier(CLK_LOCAL_MEM_FENCE);
  return max(t[31 - get_local_id(0)], pair.T) + min;
}

kernel void k(global const uint *in, global uint *out) {
  local uint t[32];
  typedef uint T;
  T max = in[get_global_id(0)];
  out[get_global_id(0)] = min(larger(t, max + 1), max) + max;
}

// CHECK: void k(
// CHECK: struct Pair { uint T; };
// CHECK: T max_2[4];
