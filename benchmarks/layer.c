// For each line on standard input, prints the seconds that it takes to set an argument and enqueue
// an empty kernel. Usage: layer GROUP_SIZE blind|grouped held|running linked|opened
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { launches = 200 };

static void check(cl_int status) {
  if (status != CL_SUCCESS) {
    fprintf(stderr, "OpenCL error %d\n", status);
    exit(1);
  }
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

int main(int count, char **words) {
  if (count != 5)
    return 2;
  size_t size = strtoul(words[1], NULL, 10);
  int isHeld = !strcmp(words[3], "held");
  const char *source = strcmp(words[2], "blind")
                           ? "kernel void empty(uint value) { (void)get_local_id(0); }"
                           : "kernel void empty(uint value) {}";
  cl_platform_id platform;
  cl_device_id device;
  cl_int status;
  check(clGetPlatformIDs(1, &platform, NULL));
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  check(status);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
  check(status);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
  check(status);
  check(clBuildProgram(program, 0, NULL, "", NULL, NULL));
  cl_kernel kernel = clCreateKernel(program, "empty", &status);
  check(status);

  __typeof__(clSetKernelArg) *set = NULL;
  __typeof__(clEnqueueNDRangeKernel) *enqueue = NULL;
  if (!strcmp(words[4], "opened")) {
    void *library = dlopen("libOpenCL.so.1", RTLD_NOW);
    set = (__typeof__(set))dlsym(library, "clSetKernelArg");
    enqueue = (__typeof__(enqueue))dlsym(library, "clEnqueueNDRangeKernel");
  }

  while (getchar() != EOF) {
    // While the queue is held, the device's threads do not compete, and the driver is fastest.
    cl_event gate = clCreateUserEvent(context, &status);
    check(status);
    if (isHeld)
      check(clEnqueueMarkerWithWaitList(queue, 1, &gate, NULL));
    double start = now();
    for (cl_uint value = 0; value < launches; ++value) {
      check((set ? set : clSetKernelArg)(kernel, 0, sizeof value, &value));
      check((enqueue ? enqueue : clEnqueueNDRangeKernel)(queue, kernel, 1, NULL, &size, &size, 0,
                                                         NULL, NULL));
    }
    double seconds = now() - start;
    check(clSetUserEventStatus(gate, CL_COMPLETE));
    check(clFinish(queue));
    check(clReleaseEvent(gate));
    printf("%g\n", seconds / launches);
    fflush(stdout);
  }
}
