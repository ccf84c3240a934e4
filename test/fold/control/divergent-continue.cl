// Some items continue after the last barrier of a trip; they still run the increment and the next
// trip.
// local 130
// RUN: %compare %s --drivers oclgrind
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 -o %t
// RUN: cat %t | %filecheck %s
// RUN: grep -v on_pocl %t | %filecheck %s --check-prefix BARRIERS

kernel void k(global const uint *in, global uint *out) {
  local uint t[130];
  uint l = get_local_id(0);
  uint g = get_global_id(0);
  uint v = in[g];
  uint skipped = 0;
  for (uint i = 0; i < 4; i++, skipped += l) {
    t[l] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    v = v * 3 + t[(l + 1) % 130];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (v & 16) continue;
    v += i;
    if (v & 32) continue;
    skipped -= l;
  }
  uint n = 0;
  do {
    t[l] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    v = v * 3 + t[(l + 2) % 130];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (v & 8) continue;
    v ^= 85;
  } while (++n < 3);
  out[g] = v + skipped;
}

// CHECK: void k(
// CHECK-NOT: votes
// CHECK: for (uint i = 0; i < 4;) {
// CHECK: if (v[item] & 16) continue;
// CHECK: i++;
// CHECK: skipped[item] += l;

// BARRIERS: void k(
// The count leaves out those that only PoCL runs.
// BARRIERS-COUNT-4: barrier(
// BARRIERS-NOT: barrier(
