// A name that is no kernel is refused, with a list of those that are.
// RUN: %exits 1 %clfold %s --kernel helper 2>&1 | FileCheck %s -DOPTION=--kernel
// RUN: %exits 1 %clfold %s --local-size helper=8 2>&1 | FileCheck %s -DOPTION=--local-size

void helper(void) {}
kernel void a() {}
kernel void b() {}

// CHECK: error: [[OPTION]] names 'helper', which is no kernel of this program; the kernels are a, b
