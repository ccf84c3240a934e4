// Macros, some from the command line, hold the names a generator would like to use.
// local 130; options -Dlid=5 -Dclfold_item=6
// RUN: %compare %s --drivers oclgrind
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 -Dlid=5 -Dclfold_item=6 | %filecheck %s

#define i 1
#define wi 2
#define item 3
#define x 4
#define clfold_i 7
#define FOLD 8
#define ITEMS 9

kernel void k(global const uint *in, global uint *out) {
  local uint t[130];
  uint l = get_local_id(0);
  uint g = get_global_id(0);
  uint v = in[g];
  t[l] = v;
  barrier(CLK_LOCAL_MEM_FENCE);
  v = v * 3 + t[(l + i + wi + item) % 130];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (v & 1) v += x + lid;
  t[l] = v;
  barrier(CLK_LOCAL_MEM_FENCE);
  v = v * 3 + t[(l + clfold_item + clfold_i) % 130];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[g] = v + FOLD + ITEMS;
}

// CHECK: void k(
// CHECK: for (int item_2 = 0; item_2 < 11; item_2++) {
// CHECK: t[(l + i + wi + item) % 130];
// CHECK: out[g] = v[item_2] + FOLD + ITEMS;
