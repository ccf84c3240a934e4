// Clang's own errors arrive at their lines.
// RUN: %exits 1 %clfold %s --local-size 130 --max-work-group-size 12 2>&1 | FileCheck %s
// RUN: %exits 1 %clfold %s --local-size 130 --max-work-group-size 12 -DHEADER 2>&1 | FileCheck %s --check-prefix HEADER

#ifdef HEADER
// HEADER: .cl:[[@LINE+1]]:{{[0-9]+}}: error: 'absent.h' file not found
#include "absent.h"
#endif

// CHECK: .cl:[[@LINE+1]]:{{[0-9]+}}: error: use of undeclared identifier 'absent'
kernel void k(global uint *out) { out[0] = absent; }
