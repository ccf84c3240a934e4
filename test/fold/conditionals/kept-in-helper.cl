// A conditional in a function that is not rewritten stays, and one output serves both settings.
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 -o %t
// RUN: cat %t | %filecheck %s --implicit-check-not '#error'
// RUN: %compare %s --drivers oclgrind --against %t --launch 'local 130'
// RUN: %compare %s --drivers oclgrind --against %t --launch 'local 130; options -DROTATE'

uint scramble(uint v) {
#ifdef ROTATE
  return rotate(v, 7u);
#else
  return v * 31;
#endif
}

kernel void k(global const uint *in, global uint *out) {
  local uint t[130];
  t[get_local_id(0)] = scramble(in[get_global_id(0)]);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = t[129 - get_local_id(0)];
}

// CHECK: #ifdef ROTATE
// CHECK-NEXT: return rotate(v, 7u);
// CHECK: t[local_id] = scramble(in[global_id]);
