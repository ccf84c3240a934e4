// Two definitions of a macro that treat their arguments alike can both serve the output.
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 -o %t
// RUN: cat %t | %filecheck %s --implicit-check-not '#error'
// RUN: %compare %s --drivers oclgrind --against %t --launch 'local 130'
// RUN: %compare %s --drivers oclgrind --against %t --launch 'local 130; options -DLARGEST'

#ifdef LARGEST
#define COMBINE(a, b) max(a, b)
#else
#define COMBINE(a, b) ((a) + (b))
#endif

kernel void k(global const uint *in, global uint *out) {
  local uint t[130];
  uint v = in[get_global_id(0)];
  t[get_local_id(0)] = v;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = COMBINE(v, t[129 - get_local_id(0)]);
}

// CHECK: out[global_id] = COMBINE(v[item], t[129 - local_id]);
