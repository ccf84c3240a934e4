// Array sizes and typeof follow the variables that they name, through renaming and into arrays.
// local 32
// RUN: %compare %s --drivers oclgrind
// RUN: %clfold %s --local-size 32 --max-work-group-size 8 | %filecheck %s

uint mixed(local uint *t, uint v) {
  const int N = 8;
  uint a[N];
  for (int i = 0; i < N; i++) a[i] = v + i;
  t[get_local_id(0)] = v;
  barrier(CLK_LOCAL_MEM_FENCE);
  return a[t[31 - get_local_id(0)] % N];
}

kernel void k(global const uint *in, global uint *out) {
  local uint t[32];
  const int N = 2;
  uchar small = in[get_global_id(0)];
  uint row[3] = {small, N};
  uint copy[sizeof row / sizeof row[0]];
  __typeof__(small) twin = small + 200;
  enum { BYTES = sizeof row };
  copy[2] = mixed(t, small);
  out[get_global_id(0)] = copy[2] + row[1] + twin + BYTES + sizeof copy + sizeof(char[sizeof row]);
}

// CHECK: void k(
// CHECK: const int N_2 = 8;
// CHECK: uint a[4][N_2];
