// Lockstep and waiting are found in their less usual forms, and their harmless relatives are not.
// RUN: %clfold %s --local-size 32 --max-work-group-size 8 -o %t 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not warning:

kernel void halving_loop(local uint *t) {
  int lid = get_local_id(0);
  for (int s = 16; s > 0; s >>= 1)
    // CHECK: .cl:[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} warp lockstep
    if (lid < s) t[lid] += t[lid + s];
}

// CHECK: .cl:[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} warp lockstep
void add_step(volatile local uint *t, int i, int s) { t[i] += t[i + s]; }

kernel void steps_in_helper(local uint *t) {
  add_step(t, get_local_id(0), 16);
  add_step(t, get_local_id(0), 8);
}

uint peek(volatile global uint *flag) { return *flag; }

kernel void polls_in_helper(global uint *flag) {
  // CHECK: .cl:[[@LINE+1]]:{{[0-9]+}}: warning: this loop seems to wait
  while (!peek(flag)) {}
}

kernel void own_elements(volatile local uint *t, global uint *out) {
  int lid = get_local_id(0);
  t[lid] = 1;
  t[lid + 32] = 2;
  out[lid] = t[lid] + t[lid + 32];
}

kernel void float_atomic_add(volatile global float *sum) {
  union { uint bits; float value; } seen, wanted;
  do {
    seen.value = *sum;
    wanted.value = seen.value + 1;
  } while (atomic_cmpxchg((volatile global uint *)sum, seen.bits, wanted.bits) != seen.bits);
}
