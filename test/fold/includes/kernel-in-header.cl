// A header that holds a folded kernel is pasted in its place.
// local 130; options -IInputs
// RUN: %compare %s --drivers oclgrind
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 -I %S/Inputs | %filecheck %s

#include "kernel.h"

// CHECK-NOT: {{^}}#include "kernel.h"
// CHECK: reqd_work_group_size(12, 1, 1)
// CHECK-NEXT: kernel void k(
