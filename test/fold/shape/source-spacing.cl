// A line that says what it said keeps its spacing, so that a diff shows only what changed.
// local 32
// RUN: %compare %s --drivers oclgrind
// RUN: %clfold %s --local-size 32 --max-work-group-size 8 --no-jam -o %t
// RUN: cat %t | %filecheck %s --strict-whitespace
// RUN: %clfold %s --local-size 32 --max-work-group-size 8 --diff \
// RUN:   | not grep '^-.*\(kernel\|rounds\)'

#define STEP 2

  kernel void k(global const uint *in, global uint *out) {
  local uint t[32];
  uint rounds  =in[0]%4+1 ;
  for(uint i=0;i<rounds;i+=STEP){
    t[get_local_id(0)]=in[get_global_id(0)]+i;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint v=t[31-get_local_id(0)];
    if( v&1 )
      v=-v ;
    switch(v%3){
    case 1:
      v++;
      if( v>9 ) goto next;
    }
    v*=5;
  next:
    out[get_global_id(0)]+=v;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

// CHECK: {{^}}  kernel void k(
// CHECK: uint v=t[31-
// CHECK: if( v&1 )
// CHECK: v=-v ;
// CHECK: switch(v%3){
// CHECK: case 1:
