// A header that needs no change stays included, though its helper is inlined.
// local 130; options -IInputs
// RUN: %compare %s --drivers oclgrind
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 -I %S/Inputs | %filecheck %s --implicit-check-not MIRROR_H

#include "mirror.h"
#include <mirror.h>

kernel void k(global const uint *in, global uint *out) {
  local uint t[130];
  out[get_global_id(0)] = mirrored(t, in[get_global_id(0)]) + 1;
}

// CHECK: #include "mirror.h"
// CHECK-NEXT: #include <mirror.h>
// CHECK: // mirrored(), inlined
// CHECK: barrier(CLK_LOCAL_MEM_FENCE);
