// Each work-item sorts WORDS values of its own, and writes their median.
#ifndef WORDS
#define WORDS 70
#endif
#define GROUP 64

__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void median(global const long *in, global long *out) {
#ifdef IN_LOCAL_MEMORY
  local long rows[GROUP][WORDS];
  local long *own = rows[get_local_id(0)];
#else
  long own[WORDS];
#endif
  for (int count = 0; count < WORDS; count++) {
    long value = in[count * get_global_size(0) + get_global_id(0)];
    int at = count;
    for (; at > 0 && own[at - 1] > value; at--)
      own[at] = own[at - 1];
    own[at] = value;
  }
  out[get_global_id(0)] = own[WORDS / 2];
}
