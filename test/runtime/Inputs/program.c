// A board's program: it launches mirror.cl in groups of 64, and checks the result. It links the
// vendor's library, or with OPENS it opens that.
#ifdef OPENS
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <dlfcn.h>

#define OPENED(name) ((__typeof__(&name))dlsym(dlopen("libmali.so", RTLD_NOW), #name))
#define clBuildProgram OPENED(clBuildProgram)
#define clCreateBuffer OPENED(clCreateBuffer)
#define clCreateCommandQueue OPENED(clCreateCommandQueue)
#define clCreateContext OPENED(clCreateContext)
#define clCreateKernel OPENED(clCreateKernel)
#define clCreateProgramWithSource OPENED(clCreateProgramWithSource)
#define clEnqueueNDRangeKernel OPENED(clEnqueueNDRangeKernel)
#define clEnqueueReadBuffer OPENED(clEnqueueReadBuffer)
#define clGetDeviceIDs OPENED(clGetDeviceIDs)
#define clGetPlatformIDs OPENED(clGetPlatformIDs)
#define clGetPlatformInfo OPENED(clGetPlatformInfo)
#define clReleaseCommandQueue OPENED(clReleaseCommandQueue)
#define clReleaseContext OPENED(clReleaseContext)
#define clReleaseKernel OPENED(clReleaseKernel)
#define clReleaseMemObject OPENED(clReleaseMemObject)
#define clReleaseProgram OPENED(clReleaseProgram)
#define clSetKernelArg OPENED(clSetKernelArg)
#endif

#include "../../layer/Inputs/session.h"

int main(void) {
  Session session = {0};
  platformName = "Board";
  launchAndCheck(&session, 64);
  closeSession(&session);
  puts("right");
}
