// Launches a kernel that is written for 512 work-items, on whatever device there is.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "mirror_cl.h"

#include <stdio.h>
#include <stdlib.h>

static void check(cl_int error, const char *step) {
  if (error != CL_SUCCESS) {
    fprintf(stderr, "%s failed with error %d\n", step, error);
    exit(1);
  }
}

int main(void) {
  cl_platform_id platform;
  cl_device_id device;
  cl_int error;
  check(clGetPlatformIDs(1, &platform, NULL), "finding a platform");
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "finding a device");
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
  check(error, "creating a context");
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &error);
  check(error, "creating a queue");

  cl_program program = mirror_cl_create_program(context, device, &error);
  check(error, "choosing a fold");
  check(clBuildProgram(program, 1, &device, mirror_cl_options(), NULL, NULL), "building");
  cl_kernel kernel = clCreateKernel(program, "mirror", &error);
  check(error, "creating the kernel");

  cl_int values[1024];
  for (int at = 0; at < 1024; at++)
    values[at] = at;
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, &error);
  check(error, "creating a buffer");
  check(clSetKernelArg(kernel, 0, sizeof buffer, &buffer), "setting the argument");

  // These are the original sizes, whichever fold was chosen.
  size_t global = 1024, local = 512, other = 256;
  check(mirror_cl_enqueue(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL), "launching");
  check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL),
        "reading");
  printf("groups of %zu gave %d ... %d\n", mirror_cl_choose(device)->group_size, values[0],
         values[1023]);
  printf("a local size of 256 gives error %d\n",
         mirror_cl_enqueue(queue, kernel, 1, NULL, &global, &other, 0, NULL, NULL));

  clReleaseMemObject(buffer);
  clReleaseKernel(kernel);
  clReleaseProgram(program);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return 0;
}
