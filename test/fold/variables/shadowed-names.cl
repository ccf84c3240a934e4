// Four live variables share one name, and a parameter is shadowed too.
// local 130
// RUN: %compare %s --drivers oclgrind
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 | %filecheck %s

constant uint x = 17;

kernel void k(global const uint *in, global uint *out) {
  local uint t[130];
  uint l = get_local_id(0);
  uint g = get_global_id(0);
  uint v = in[g];
  v += x;
  uint x = v + 1;
  {
    v += x;
    ushort x = v >> 3;
    t[l] = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    x = x * 3 + t[(l + 1) % 130];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint x = l; x < l + 2; x++) {
      uint in = x * v;
      t[l] = v;
      barrier(CLK_LOCAL_MEM_FENCE);
      v = v * 3 + t[(l + 2) % 130];
      barrier(CLK_LOCAL_MEM_FENCE);
      v += in + x;
    }
    v += x;
  }
  t[l] = x;
  barrier(CLK_LOCAL_MEM_FENCE);
  x = x * 3 + t[(l + 3) % 130];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[g] = v + x + in[g + 1];
}

// CHECK: void k(
// CHECK-DAG: uint x_3[11];
// CHECK-DAG: ushort x_2[11];
// CHECK: v[item] += x;
// CHECK: uint x[11];
