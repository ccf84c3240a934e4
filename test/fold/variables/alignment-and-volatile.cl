// Alignment and volatile on live private variables still hold for every item.
// local 130
// RUN: %compare %s --drivers oclgrind
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 | %filecheck %s

kernel void k(global const uint *in, global uint *out) {
  local uint t[130];
  uint l = get_local_id(0);
  uint g = get_global_id(0);
  uint v = in[g];
  uchar odd = v;
  uchar bytes[20] __attribute__((aligned(16)));
  volatile uint spin = l;
  for (uint i = 0; i < 20; i++) bytes[i] = v >> i;
  t[l] = v;
  barrier(CLK_LOCAL_MEM_FENCE);
  v = v * 3 + t[(l + 1) % 130];
  barrier(CLK_LOCAL_MEM_FENCE);
  uint4 whole = *(uint4 *)bytes;
  spin += odd;
  out[g] = v + whole.x + whole.w + spin + ((size_t)bytes & 15);
}

// CHECK: void k(
// CHECK: struct { uchar bytes[20] __attribute__((aligned(16))); } bytes[11];
// CHECK: volatile uint spin[11];
