// The trips of a grid-stride loop that all items make get a uniform loop, around the item loop.
// local 32; args words, words, int 203; kernels grid row wrapping moved_limit moved_counter few
// RUN: %clfold %s --local-size 32 --max-work-group-size 1 --remarks 2> %t | %filecheck %s
// RUN: FileCheck %s --check-prefix REMARK --implicit-check-not 'pass=whole trips' < %t
// RUN: %clfold %s --local-size 32 --max-work-group-size 1 --target gpu | not grep "uint ahead = [0]"
// RUN: %compare %s --limits 1,12

// REMARK: :[[@LINE+3]]:3: remark: {{.*}} [pass=whole trips]
kernel void grid(global const uint *in, global uint *out, int n) {
  uint sum = get_local_id(0);
  for (int i = get_global_id(0); i < n; i += get_global_size(0))
    sum = sum * 3 + in[i % 64];
  out[get_global_id(0)] = sum;
}
// CHECK-LABEL: void grid(
// CHECK: for (; lowest_i + ahead <= 2147483616 && (int)(lowest_i + ahead + 31) < n; ahead +=
// CHECK-NEXT: for (int item
// CHECK: int i = (int)(lowest_i + ahead) + (int)local_id;
// CHECK: i[item] += ahead;
// CHECK: for (; i[item] < n;

// The step is less than a row, and the counter lives on.
// REMARK: :[[@LINE+5]]:3: remark: {{.*}} [pass=whole trips]
kernel void row(global const uint *in, global uint *out, int n) {
  const int lid = get_local_id(0);
  size_t i = get_group_id(0) * 5 + lid;
  uint sum = 0;
  while (i <= n) {
    const uint value = in[i % 64];
    if (value & 1)
      sum = sum * 3 + value;
    i += n / 29;
  }
  out[get_global_id(0)] = sum + i;
}

// Some items start just below 2^32, and others at zero.
// REMARK: :[[@LINE+4]]:3: remark: {{.*}} [pass=whole trips]
kernel void wrapping(global const uint *in, global uint *out, int n) {
  uint sum = 0;
  const uint near = (uint)get_local_id(0) + (uint)(n - 208);
  for (ulong i = near + (ulong)(n - 198) + 0xffffffff00000000ul; i < n; i += 32)
    sum += in[i % 64];
  out[get_global_id(0)] = sum;
}

kernel void moved_limit(global const uint *in, global uint *out, int n) {
  for (int i = get_local_id(0); i < n; i += 32)
    n -= in[i % 64] & 15;
  out[get_global_id(0)] = n;
}

kernel void moved_counter(global const uint *in, global uint *out, int n) {
  int i = get_local_id(0);
  while (i < n) {
    i += in[i % 64] & 3;
    i += 32;
  }
  out[get_global_id(0)] = i;
}

kernel void few(global const uint *in, global uint *out, int n) {
  uint sum = 0;
  for (int i = get_local_id(0); i < 50; i += 32)
    sum += in[i];
  out[get_global_id(0)] = sum;
}
