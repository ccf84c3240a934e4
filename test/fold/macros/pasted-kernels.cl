// Whole kernels, their variables and the word barrier itself come from token pasting.
// local 130; kernels k_add k_xor
// RUN: %compare %s --drivers oclgrind
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 | %filecheck %s

#define CAT(a, b) a##b
#define SYNC(space) CAT(bar, rier)(CLK_##space##_MEM_FENCE)
#define DEFINE(name, op) \
  kernel void k_##name(global const uint *in, global uint *out) { \
    local uint t[130]; \
    uint l = get_local_id(0); \
    uint g = get_global_id(0); \
    uint name##_value = in[g] op out[g]; \
    t[l] = name##_value; \
    SYNC(LOCAL); \
    out[g] = (name##_value * 3) op t[130 - 1 - l]; \
  }
DEFINE(add, +)
DEFINE(xor, ^)

// CHECK: void k_add(
// CHECK: uint add_value[11];
// CHECK: barrier(CLK_LOCAL_MEM_FENCE);
// CHECK: void k_xor(
// CHECK: uint xor_value[11];
