// The device's own sub-group functions stay, at a power of two that divides the logical size.
// RUN: %clfold %s --local-size 384 --max-work-group-size 100 -cl-std=CL2.0 -o %t 2>&1 | count 0
// RUN: cat %t | %filecheck %s --implicit-check-not 'barrier('

kernel void k(global const uint *in, global uint *out) {
  out[get_global_id(0)] = sub_group_reduce_add(in[get_global_id(0)]);
}

// CHECK: logical size 384, physical size 64 (6 items each, strided){{$}}
// CHECK: out[global_id] = sub_group_reduce_add(in[global_id]);
