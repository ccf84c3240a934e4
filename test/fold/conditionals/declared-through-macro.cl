// A branch that was not taken declares a variable of its own, with a type that ends in a bracket.
// Its name must not be taken for the kernel's.
// RUN: %clfold %s --local-size 70 --max-work-group-size 12 | %filecheck %s

#define TYPE() uint
kernel void k(global uint *a) {
  uint x = a[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
#ifdef BY_MACRO
  { TYPE() x = 7; a[0] = x; }
#endif
#ifdef BY_TYPEOF
  { __typeof__(a[0]) *x = a; x[1] = 0; }
#endif
#ifdef NO_DECLARATION
  if (a[2]) x = min(x, 3u) * x;
#endif
  a[get_global_id(0)] = x;
}

// CHECK: void k(
// CHECK: #error "clfold: this program was folded for another branch of '#ifdef BY_MACRO'
// CHECK: #error "clfold: this program was folded for another branch of '#ifdef BY_TYPEOF'
// CHECK-NOT: #error
// CHECK: if (a[2]) x[item] = min(x[item], 3u) * x[item];
