// Another branch changes the id, so the test of it must not end the item loop early.
// RUN: %clfold %s --local-size 32 --max-work-group-size 8 -o %t
// RUN: cat %t | %filecheck %s
// RUN: %compare %s --drivers oclgrind --against %t --launch 'local 32; options -DMIRROR'

kernel void k(global const uint *in, global uint *out) {
  int lid = get_local_id(0);
#ifdef MIRROR
  lid = 31 - lid;
#endif
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lid < 8) out[get_global_id(0)] = in[lid];
}

// CHECK: lid[item] = 31 - lid[item];
// CHECK-NOT: break;
