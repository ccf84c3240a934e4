// A build lists the kernels, or shows the driver's log.

// REQUIRES: pocl
// RUN: %clfold-device build %s --device pocl --options "-DWIDTH=8" | FileCheck %s
// CHECK: tiled: at most {{[0-9]+}} work-items, {{.*}} requires groups of 8x2x1

// RUN: %exits 1 %clfold-device build %s --device pocl 2>&1 | FileCheck %s --check-prefix=BROKEN
// BROKEN: error: the build failed with CL_BUILD_PROGRAM_FAILURE
// BROKEN: undeclared identifier 'WIDTH'

kernel __attribute__((reqd_work_group_size(WIDTH, 2, 1))) void tiled(global int *out) { *out = 1; }
