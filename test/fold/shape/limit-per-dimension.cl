// A device that allows only rows gets a physical size of 1 in the other dimensions.
// local 5,7,3; item_limits 1024,1,1
// RUN: %compare %s --drivers oclgrind
// RUN: %clfold %s --local-size 5,7,3 --max-work-item-sizes 1024,1,1 | %filecheck %s

kernel void k(global const uint *in, global uint *out) {
  local uint t[3][7][5];
  uint x = get_local_id(0), y = get_local_id(1), z = get_local_id(2);
  uint g = (get_global_id(2) * get_global_size(1) + get_global_id(1)) * 10 + get_global_id(0);
  t[z][y][x] = in[g];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[g] += t[2 - z][6 - y][4 - x];
}

// CHECK: logical size 5x7x3, physical size 5 (21 items each
// CHECK: reqd_work_group_size(5, 1, 1)
// CHECK: for (int item_z = 0; item_z < 3; item_z++)
// CHECK: for (int item_y = 0; item_y < 7; item_y++)
// CHECK-NOT: item_x
