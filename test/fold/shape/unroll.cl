// Item loops of up to 16 trips are unrolled, unless --unroll gives another bound.
// local 130
// RUN: %compare %s --drivers oclgrind --limits 12 -- --unroll 1
// RUN: %clfold %s --local-size 128 --physical-size 8 | %filecheck %s --check-prefix UNROLLED
// RUN: %clfold %s --local-size 136 --physical-size 8 | %filecheck %s --check-prefix ROLLED
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 --unroll 11 | %filecheck %s --check-prefix UNROLLED
// RUN: %clfold %s --local-size 130 --max-work-group-size 12 --unroll 10 | %filecheck %s --check-prefix ROLLED

kernel void k(global const uint *in, global uint *out) {
  out[get_global_id(0)] += in[get_local_id(0)];
}

// UNROLLED: #pragma unroll
// UNROLLED-NEXT: for (int item = 0;
// ROLLED-NOT: #pragma unroll{{$}}
// ROLLED: for (int item = 0;
