// Const variables, arrays and members cannot be split into a declaration and an assignment.
// local 130
// RUN: %compare %s
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 | %filecheck %s

typedef const uint Fixed;

typedef struct {
  const uint key;
  uint value;
} Entry;

kernel void k(global const uint *in, global uint *out) {
  local uint t[130];
  uint l = get_local_id(0);
  uint g = get_global_id(0);
  uint v = in[g];
  const uint a = v * 5;
  Fixed b = v >> 3;
  const uint table[2] = {a, l};
  global uint *const mine = out + g;
  Entry e = {v ^ l, 1};
  t[l] = v;
  barrier(CLK_LOCAL_MEM_FENCE);
  v = v * 3 + t[(l + 1) % 130];
  barrier(CLK_LOCAL_MEM_FENCE);
  e.value += v;
  t[l] = v;
  barrier(CLK_LOCAL_MEM_FENCE);
  v = v * 3 + t[(l + 2) % 130];
  barrier(CLK_LOCAL_MEM_FENCE);
  *mine = v + a + b + table[v & 1] + e.key * e.value;
}

// CHECK: void k(
// CHECK-DAG: {{^ *}}uint a[11];
// CHECK-DAG: {{^ *}}uint table[11][2];
// CHECK-DAG: Entry e[11];
// CHECK: Entry initial_e = {v[item] ^ l, 1};
// CHECK: global uint *const mine = out + g;
