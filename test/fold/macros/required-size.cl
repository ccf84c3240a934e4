// The logical size comes from an attribute built by macros, on a prototype too; the macros keep
// their values.
// local 24,6; options -DROWS=6
// RUN: %compare %s --drivers oclgrind
// RUN: %clfold %s --max-work-group-size 12 -DROWS=6 | %filecheck %s

#define COLUMNS (3 * 8)
#define KERNEL(x, y) __kernel __attribute__((reqd_work_group_size(x, y, 1))) void
KERNEL(COLUMNS, ROWS) k(global const uint *in, global uint *out);

KERNEL(COLUMNS, ROWS) k(global const uint *in, global uint *out) {
  local uint t[COLUMNS * ROWS];
  uint l = get_local_id(1) * COLUMNS + get_local_id(0);
  uint g = get_global_id(1) * get_global_size(0) + get_global_id(0);
  t[l] = in[g];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[g] = t[COLUMNS * ROWS - 1 - l];
}

// CHECK: #define COLUMNS (3 * 8)
// CHECK: reqd_work_group_size(12, 1, 1))) void k(global const uint *in, global uint *out);
// CHECK: reqd_work_group_size(12, 1, 1))) void k(global const uint *in, global uint *out) {
// CHECK: local uint t[COLUMNS * ROWS];
