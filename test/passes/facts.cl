// Each leaf has typed nodes. Values are affine until they may wrap, and accesses name their memory.
// RUN: %clfold %s --trace-passes -o %t --local-size 64 --max-work-group-size 16 2>&1 | %filecheck %s

#define TWICE(x) (2 * (x))
kernel void k(global uint *a, int n) {
  local uint t[256];
  int l = get_local_id(0);
  int odd = TWICE(l) + 1;
  uint below = l - 3u;
  char narrow = l * 4;
  int half_of = l / 2;
  int moved = l + n;
  int changing = l;
  int copy = changing + 1;
  changing++;
  for (int s = 32; s > 0; s >>= 1)
    t[odd + s] += a[below];
  uint own[2] = {narrow, half_of};
  own[1] = moved + copy;
  atomic_inc(a + own[0]);
}

// CHECK-LABEL: k with its facts
// CHECK: // (convert:int local_id)
// CHECK-NEXT: // l is local_id, within 0..63
// CHECK: // (+:int (brackets:int (*:int 2 (brackets:int l))) 1)
// CHECK-NEXT: // odd is 2 * local_id + 1, within 1..127
// CHECK: // below is local_id + -3, in its lowest 32 bits, within 0..4294967295
// CHECK: // narrow is 4 * local_id, in its lowest 8 bits, within -128..127
// CHECK: // half_of is half_of, within 0..31
// CHECK: // moved is local_id + n, in its lowest 32 bits
// CHECK: // changing is changing, within
// CHECK: // copy is copy, within
// CHECK: // s is s, within 0..32
// CHECK: // (+=:uint (element:uint t (+:int odd s)) (load:uint (element:uint a below)))
// CHECK-NEXT: // changes __local memory through t
// CHECK-NEXT: // reads __global memory through a
// CHECK: // (=:uint (element:uint own 1)
// CHECK-NEXT: own[1]=moved+copy;
// CHECK: // changes any memory
// CHECK-NEXT: atomic_inc(
// CHECK-LABEL: k after copies
