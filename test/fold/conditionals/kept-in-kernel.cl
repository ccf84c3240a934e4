// A conditional inside a region stays, and its other branch is rewritten too.
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 -o %t
// RUN: cat %t | %filecheck %s --implicit-check-not '#error'
// RUN: %compare %s --drivers oclgrind --against %t --launch 'local 130'
// RUN: %compare %s --drivers oclgrind --against %t --launch 'local 130; options -DROTATE'

kernel void k(global const uint *in, global uint *out) {
  local uint t[130];
  uint l = get_local_id(0);
  uint v = in[get_global_id(0)];
  t[l] = v;
  barrier(CLK_LOCAL_MEM_FENCE);
#ifdef ROTATE
  v = rotate(v, l);
#else
  v = v * 31 + l;
#endif
  out[get_global_id(0)] = v + t[129 - l];
}

// CHECK: #ifdef ROTATE
// CHECK-NEXT: v[item] = rotate(v[item], l);
// CHECK-NEXT: #else
// CHECK-NEXT: v[item] = v[item] * 31 + l;
