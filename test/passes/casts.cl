// A size loses its cast wherever an int gives the same result.
// RUN: %clfold %s --trace-passes -o %t --local-size 64 --max-work-group-size 16 2>&1 | %filecheck %s

kernel void k(global uint *a, int i, uint u) {
  int n = (int)get_local_size(0);
  a[get_local_size(0) * get_local_size(0)] = get_local_size(0) / 2;
  a[1] = get_group_id(0) * get_local_size(0) + n;
  a[2] = u < get_local_size(0);
  a[3] = i < get_local_size(0);
  a[4] = get_local_size(0) - 65 > 0;
  a[5] = get_local_size(0) * get_local_size(0) << 20 >> 31;
  a[6] = get_global_size(0);
}

// CHECK-LABEL: k after copies
// CHECK: int n = (int)(size_t)64;
// CHECK-NEXT: a[(size_t)64*(size_t)64]=(size_t)64/2;
// CHECK: a[6]=(get_num_groups(0) * 64);
// CHECK-LABEL: k after casts
// CHECK: int n = 64;
// CHECK-NEXT: a[64*64]=64/2;
// CHECK-NEXT: a[1]=get_group_id(0)*64+n;
// CHECK-NEXT: a[2]=u<64;
// CHECK-NEXT: a[3]=i<(size_t)64;
// CHECK-NEXT: a[4]=(size_t)64-65>0;
// CHECK-NEXT: a[5]=(size_t)64*64<<20>>31;
// CHECK-NEXT: a[6]=get_num_groups(0) * 64;
// CHECK-LABEL: k after bounded
