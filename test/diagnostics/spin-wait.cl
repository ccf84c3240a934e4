// Waiting on local memory is refused. A wait on global memory may be for another group.
// RUN: %exits 1 %clfold %s --local-size 130 --max-work-group-size 12 --kernel near 2>&1 | FileCheck %s --check-prefix LOCAL
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 --kernel far -o %t 2>&1 | FileCheck %s --check-prefix GLOBAL

kernel void near(volatile local uint *turn) {
  // LOCAL: .cl:[[@LINE+1]]:{{[0-9]+}}: error: this loop seems to wait for another work-item
  while (*turn != get_local_id(0))
    ;
  atomic_inc(turn);
}

kernel void far(global uint *ready) {
  // GLOBAL: .cl:[[@LINE+1]]:{{[0-9]+}}: warning: this loop seems to wait {{.*}}; wait with a barrier
  while (atomic_add(ready, 0) == 0)
    ;
}
