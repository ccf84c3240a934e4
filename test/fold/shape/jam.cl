// Item loops go inside a uniform loop over local memory, but not inside one that holds an atomic.
// local 130
// RUN: %compare %s --limits 12 -- --jam
// RUN: %compare %s --drivers oclgrind --limits 12 -- --no-jam
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 | %filecheck %s --check-prefixes CHECK,JAM
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 --no-jam | %filecheck %s --check-prefixes CHECK,APART

kernel void k(global const uint *in, global uint *out) {
  local uint t[130];
  uint l = get_local_id(0);
  t[l] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  uint sum = 0;
  for (uint i = 0; i < 8; i++)
    sum += t[i] * l;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint j = 0; j < 8; j++)
    atomic_add(out + j, t[j] + sum);
}

// CHECK: barrier(
// JAM: {{^}}  for (uint i = 0; i < 8; i++)
// JAM: for (int item
// JAM: sum[item] += t[i] * l;
// APART: {{^}}    for (uint i = 0; i < 8; i++)
// APART-NEXT: sum[item] += t[i] * l;
// CHECK: barrier(
// CHECK: {{^}}    for (uint j = 0; j < 8; j++)
// CHECK-NEXT: atomic_add(
