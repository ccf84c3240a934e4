// OpenCL's functions, from a library that is found at run time. A board may have no ICD loader, and
// its vendor's library has another name, no symbol versions, and perhaps only OpenCL 1.1.
#pragma once

// The 3.0 headers name every query, but only the functions of 1.2 are called.
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

namespace clfold {

/// Throws a LaunchError if no library loads, or if it lacks the function.
void *findInDriver(const char *name);

template <typename Signature> struct DriverFunction;
template <typename Result, typename... Parameters> struct DriverFunction<Result(Parameters...)> {
  void *(*find)();

  Result operator()(Parameters... arguments) const {
    return reinterpret_cast<Result (*)(Parameters...)>(find())(arguments...);
  }
};

// Each hides the function of that name. One that is called but not listed fails to link.
// NOLINTBEGIN(bugprone-macro-parentheses): it declares `name`.
#define CLFOLD_FROM_DRIVER(name)                                                                   \
  inline constexpr DriverFunction<decltype(::name)> name {                                         \
    [] {                                                                                           \
      static void *const address = findInDriver(#name);                                            \
      return address;                                                                              \
    }                                                                                              \
  }
// NOLINTEND(bugprone-macro-parentheses)
CLFOLD_FROM_DRIVER(clBuildProgram);
CLFOLD_FROM_DRIVER(clCreateBuffer);
CLFOLD_FROM_DRIVER(clCreateCommandQueue);
CLFOLD_FROM_DRIVER(clCreateContext);
CLFOLD_FROM_DRIVER(clCreateImage);
CLFOLD_FROM_DRIVER(clCreateKernel);
CLFOLD_FROM_DRIVER(clCreateProgramWithSource);
CLFOLD_FROM_DRIVER(clCreateSampler);
CLFOLD_FROM_DRIVER(clCreateSubBuffer);
CLFOLD_FROM_DRIVER(clEnqueueNDRangeKernel);
CLFOLD_FROM_DRIVER(clEnqueueReadBuffer);
CLFOLD_FROM_DRIVER(clEnqueueReadImage);
CLFOLD_FROM_DRIVER(clEnqueueWriteBuffer);
CLFOLD_FROM_DRIVER(clEnqueueWriteImage);
CLFOLD_FROM_DRIVER(clFinish);
CLFOLD_FROM_DRIVER(clFlush);
CLFOLD_FROM_DRIVER(clGetCommandQueueInfo);
CLFOLD_FROM_DRIVER(clGetDeviceIDs);
CLFOLD_FROM_DRIVER(clGetDeviceInfo);
CLFOLD_FROM_DRIVER(clGetEventInfo);
CLFOLD_FROM_DRIVER(clGetEventProfilingInfo);
CLFOLD_FROM_DRIVER(clGetImageInfo);
CLFOLD_FROM_DRIVER(clGetKernelArgInfo);
CLFOLD_FROM_DRIVER(clGetKernelInfo);
CLFOLD_FROM_DRIVER(clGetKernelWorkGroupInfo);
CLFOLD_FROM_DRIVER(clGetPlatformIDs);
CLFOLD_FROM_DRIVER(clGetPlatformInfo);
CLFOLD_FROM_DRIVER(clGetProgramBuildInfo);
CLFOLD_FROM_DRIVER(clGetProgramInfo);
CLFOLD_FROM_DRIVER(clReleaseCommandQueue);
CLFOLD_FROM_DRIVER(clReleaseContext);
CLFOLD_FROM_DRIVER(clReleaseEvent);
CLFOLD_FROM_DRIVER(clReleaseKernel);
CLFOLD_FROM_DRIVER(clReleaseMemObject);
CLFOLD_FROM_DRIVER(clReleaseProgram);
CLFOLD_FROM_DRIVER(clReleaseSampler);
CLFOLD_FROM_DRIVER(clRetainEvent);
CLFOLD_FROM_DRIVER(clSetKernelArg);
CLFOLD_FROM_DRIVER(clWaitForEvents);
#undef CLFOLD_FROM_DRIVER

} // namespace clfold

#define CLFOLD_CL(function) ::clfold::function
