// The line with the most live private data, and the variables that make it up.
// RUN: %clfold report %s | FileCheck %s

// An array counts from its first write to its last read, so these two never meet.
// CHECK-LABEL: Kernel phases
// CHECK:      Private memory 420 bytes
kernel void phases(global float *a, int unchanged) {
  const int constant_size = 100;
  float small[10], large[100];
  int g = get_global_id(0);
  small[g % 10] = a[g];
  a[g] = small[unchanged];
  for (int i = 0; i < constant_size; i++) large[i] = a[i];
  float4 weights = vload4(g, a);
  // CHECK-NEXT: Peak line [[@LINE+4]]: a[g] = dot(
  // CHECK-NEXT: 400 bytes  large (float[100], line 9)
  // CHECK-NEXT: 16 bytes  weights
  // CHECK-NEXT: 4 bytes  g
  a[g] = dot(weights, (float4)(large[g % 100]));
}

// What the caller still needs, or has lent, adds to the helper's own.
// CHECK-LABEL: Kernel calls
// CHECK:      Private memory 212 bytes
long helper(const int *lent) {
  long own[20] = {lent[0]};
  // CHECK-NEXT: Peak line [[@LINE+1]]: return
  return own[lent[1]];
}

kernel void calls(global long *a) {
  int dead[10] = {a[0]};
  int lent[10] = {dead[a[1]]};
  int later = a[2];
  // CHECK-NEXT: called from line [[@LINE+5]]
  // CHECK-NEXT: 160 bytes  own
  // CHECK-NEXT: 40 bytes  lent
  // CHECK-NEXT: 8 bytes  lent
  // CHECK-NEXT: 4 bytes  later
  a[0] = helper(lent);
  a[1] = later;
}

// A variable whose address is kept stays live, though its name is not used again.
// CHECK-LABEL: Kernel escapes
// CHECK:      Private memory 72 bytes
kernel void escapes(global int *a) {
  int hidden[8] = {1};
  int *view = hidden;
  int8 other = vload8(0, a);
  a[0] = other.s7 + view[a[1]];
}
