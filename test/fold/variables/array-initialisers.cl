// Partial, designated, unsized and string initialisers run again on each trip of a barrier loop.
// local 130
// RUN: %compare %s --drivers oclgrind
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 | %filecheck %s

kernel void k(global const uint *in, global uint *out) {
  local uint t[130];
  uint l = get_local_id(0);
  uint g = get_global_id(0);
  uint v = in[g];
  for (uint i = 0; i < 3; i++) {
    uint partial[5] = {v, l};
    uint named[6] = {[4] = v, [1] = i};
    uint grid[][2] = {{1, v}, {l}, {g, 4}};
    char text[] = "fold";
    t[l] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    v = v * 3 + t[(l + 5) % 130];
    barrier(CLK_LOCAL_MEM_FENCE);
    partial[v % 5] += 7;
    named[v % 6] ^= l;
    text[l % 4]++;
    t[l] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    v = v * 3 + t[(l + 9) % 130];
    barrier(CLK_LOCAL_MEM_FENCE);
    v += partial[4] + partial[v % 5] + named[v % 6] + grid[v % 3][l & 1] + text[v % 5];
  }
  out[g] = v;
}

// CHECK: void k(
// CHECK: for (uint i = 0; i < 3; i++) {
// CHECK: uint grid[11][3][2];
// CHECK: char text[11][5];
// CHECK: uint initial_named[6] = {[4] = v[item], [1] = i};
