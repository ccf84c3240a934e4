// Each construct that cannot be folded is refused where it stands.
// DEFINE: %{refused} = %exits 1 %clfold %s --local-size 130 --max-work-group-size 12 -cl-std=CL2.0
// RUN: %{refused} --kernel elvis 2>&1 | FileCheck %s --check-prefix ELVIS
// RUN: %{refused} --kernel scoped 2>&1 | FileCheck %s --check-prefix SCOPE
// RUN: %{refused} --kernel piped 2>&1 | FileCheck %s --check-prefix PIPE
// RUN: %{refused} --kernel mixed 2>&1 | FileCheck %s --check-prefix MIXED
// RUN: %{refused} --kernel block 2>&1 | FileCheck %s --check-prefix BLOCK
// RUN: %{refused} --kernel hiding 2>&1 | FileCheck %s --check-prefix HIDING

constant uint one = 1;
uint synced(void) {
  barrier(CLK_LOCAL_MEM_FENCE);
  return one;
}

kernel void elvis(global uint *out) {
  // ELVIS: .cl:[[@LINE+1]]:{{[0-9]+}}: error: '?:' without a middle operand cannot hold a barrier
  out[1] = out[0] ?: synced();
}

kernel void scoped(uint scope) {
  // SCOPE: .cl:[[@LINE+1]]:{{[0-9]+}}: error: the scope of a barrier must be a constant
  work_group_barrier(CLK_GLOBAL_MEM_FENCE, (memory_scope)scope);
}

kernel void piped(read_only pipe uint source) {
  // PIPE: .cl:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}work_group_reserve_read_pipe' depends on the physical
  work_group_reserve_read_pipe(source, 4);
}

kernel void mixed(global uint *out) {
  // MIXED: .cl:[[@LINE+1]]:{{[0-9]+}}: error: declare this function on its own
  uint v = out[0], later(void);
  out[1] = synced() + v;
}

kernel void block(global uint *out) {
  // BLOCK: .cl:[[@LINE+1]]:{{[0-9]+}}: error: blocks cannot be folded; use a function
  size_t (^id)(void) = ^{ return get_local_id(0); };
  out[id()] = 1;
}

// HIDING: .cl:[[@LINE+1]]:{{[0-9]+}}: error: the parameter 'one' hides a name
kernel void hiding(global uint *out, uint one) { out[get_global_id(0)] = synced() + one; }
