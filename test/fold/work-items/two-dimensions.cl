// A padded two-dimensional tile is written by rows and read by columns.
// local 16,16; groups 2,3
// RUN: %compare %s
// RUN: %clfold %s --local-size 16,16 --max-work-group-size 12 -o %t
// RUN: cat %t | %filecheck %s
// RUN: cat %t | %filecheck %s --check-prefix BARRIERS

kernel void k(global const uint *in, global uint *out) {
  local uint tile[16][17];
  uint x = get_local_id(0);
  uint y = get_local_id(1);
  tile[y][x] = in[get_global_id(1) * get_global_size(0) + get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[(get_group_id(0) * 16 + y) * get_global_size(1) + get_group_id(1) * 16 + x] = tile[x][y];
}

// CHECK: void k(
// CHECK: for (int item_y = 0; item_y < 16; item_y++) {
// CHECK: for (int item_x = 0; item_x < 2; item_x++) {
// CHECK: uint x = (int)get_local_id(0) + item_x * 8;
// CHECK-NOT: break;

// BARRIERS: void k(
// BARRIERS: barrier(
// BARRIERS-NOT: barrier(
