// A program that takes its sizes from the limits, and so works on any device. The arguments are the
// source, and what it asks in which order. It ends with status 1 if the answers disagree.
#include "session.h"

int main(int count, char **words) {
  Session session = {0}, *s = &session;
  size_t items = 0, own = 0, room = 0;
  sourcePath = words[1];
  cl_kernel kernel = kernelOf(s);
  for (int at = 2; at < count; ++at)
    if (!strcmp(words[at], "device")) {
      CHECK(clGetDeviceInfo(s->device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof items, &items, NULL));
      printf("device %zu\n", items);
    } else if (!strcmp(words[at], "kernel")) {
      CHECK(clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_WORK_GROUP_SIZE, sizeof own, &own,
                                     NULL));
      printf("kernel %zu\n", own);
    } else if (!strcmp(words[at], "check")) {
      if (items < 1024)
        return 1;
    } else if (!strcmp(words[at], "memory")) {
      cl_ulong bytes = 0;
      CHECK(clGetDeviceInfo(s->device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof bytes, &bytes, NULL));
      printf("memory %zu\n", (size_t)bytes);
      room = bytes;
    }
  if (own && own < items)
    return 1;
  size_t local = items ? items : own;
  size_t tileBytes = room ? room : local * sizeof(cl_uint);
  cl_ulong used = 0;
  setArguments(s, local);
  CHECK(clSetKernelArg(kernel, 1, tileBytes, NULL));
  CHECK(clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE, sizeof used, &used, NULL));
  REQUIRE(used == tileBytes);
  CHECK(enqueue(s, local, local));
  cl_uint results[bufferWords];
  CHECK(clEnqueueReadBuffer(s->queue, s->out, CL_TRUE, 0, sizeof results, results, 0, NULL, NULL));
  for (size_t at = 0; at < local; ++at)
    REQUIRE(results[at] == (local - 1 - at) * factor + s->add + local);
  puts("right");
  closeSession(s);
}
