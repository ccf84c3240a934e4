// __LINE__ keeps its value although the header moves every line.
// local 32
// RUN: %compare %s --drivers oclgrind
// RUN: %clfold %s --local-size 32 --max-work-group-size 8 | %filecheck %s

uint here(void) { return __LINE__; }

kernel void k(global const uint *in, global uint *out) {
  out[get_global_id(0)] = here() * 100 + __LINE__;
}

// CHECK: uint here(void) { return 6; }
// CHECK: = here() * 100 + 9;
