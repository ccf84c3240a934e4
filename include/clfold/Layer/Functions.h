// The functions of OpenCL 3.0 that a layer's table holds, less those that share with graphics.
#pragma once

// clang-format off
#define CLFOLD_FOR_EACH_FUNCTION(F) \
  F(clBuildProgram) F(clCloneKernel) F(clCompileProgram) F(clCreateBuffer) \
  F(clCreateBufferWithProperties) F(clCreateCommandQueue) F(clCreateCommandQueueWithProperties) \
  F(clCreateContext) F(clCreateContextFromType) F(clCreateImage) F(clCreateImage2D) \
  F(clCreateImage3D) F(clCreateImageWithProperties) F(clCreateKernel) F(clCreateKernelsInProgram) \
  F(clCreatePipe) F(clCreateProgramWithBinary) F(clCreateProgramWithBuiltInKernels) \
  F(clCreateProgramWithIL) F(clCreateProgramWithSource) F(clCreateSampler) \
  F(clCreateSamplerWithProperties) F(clCreateSubBuffer) F(clCreateSubDevices) \
  F(clCreateUserEvent) F(clEnqueueBarrier) F(clEnqueueBarrierWithWaitList) F(clEnqueueCopyBuffer) \
  F(clEnqueueCopyBufferRect) F(clEnqueueCopyBufferToImage) F(clEnqueueCopyImage) \
  F(clEnqueueCopyImageToBuffer) F(clEnqueueFillBuffer) F(clEnqueueFillImage) \
  F(clEnqueueMapBuffer) F(clEnqueueMapImage) F(clEnqueueMarker) F(clEnqueueMarkerWithWaitList) \
  F(clEnqueueMigrateMemObjects) F(clEnqueueNDRangeKernel) F(clEnqueueNativeKernel) \
  F(clEnqueueReadBuffer) F(clEnqueueReadBufferRect) F(clEnqueueReadImage) F(clEnqueueSVMFree) \
  F(clEnqueueSVMMap) F(clEnqueueSVMMemFill) F(clEnqueueSVMMemcpy) F(clEnqueueSVMMigrateMem) \
  F(clEnqueueSVMUnmap) F(clEnqueueTask) F(clEnqueueUnmapMemObject) F(clEnqueueWaitForEvents) \
  F(clEnqueueWriteBuffer) F(clEnqueueWriteBufferRect) F(clEnqueueWriteImage) F(clFinish) \
  F(clFlush) F(clGetCommandQueueInfo) F(clGetContextInfo) F(clGetDeviceAndHostTimer) \
  F(clGetDeviceIDs) F(clGetDeviceInfo) F(clGetEventInfo) F(clGetEventProfilingInfo) \
  F(clGetExtensionFunctionAddress) F(clGetExtensionFunctionAddressForPlatform) F(clGetHostTimer) \
  F(clGetImageInfo) F(clGetKernelArgInfo) F(clGetKernelInfo) F(clGetKernelSubGroupInfo) \
  F(clGetKernelSubGroupInfoKHR) F(clGetKernelWorkGroupInfo) F(clGetMemObjectInfo) \
  F(clGetPipeInfo) F(clGetPlatformIDs) F(clGetPlatformInfo) F(clGetProgramBuildInfo) \
  F(clGetProgramInfo) F(clGetSamplerInfo) F(clGetSupportedImageFormats) F(clLinkProgram) \
  F(clReleaseCommandQueue) F(clReleaseContext) F(clReleaseDevice) F(clReleaseEvent) \
  F(clReleaseKernel) F(clReleaseMemObject) F(clReleaseProgram) F(clReleaseSampler) \
  F(clRetainCommandQueue) F(clRetainContext) F(clRetainDevice) F(clRetainEvent) F(clRetainKernel) \
  F(clRetainMemObject) F(clRetainProgram) F(clRetainSampler) F(clSVMAlloc) F(clSVMFree) \
  F(clSetContextDestructorCallback) F(clSetDefaultDeviceCommandQueue) F(clSetEventCallback) \
  F(clSetKernelArg) F(clSetKernelArgSVMPointer) F(clSetKernelExecInfo) \
  F(clSetMemObjectDestructorCallback) F(clSetProgramReleaseCallback) \
  F(clSetProgramSpecializationConstant) F(clSetUserEventStatus) F(clUnloadCompiler) \
  F(clUnloadPlatformCompiler) F(clWaitForEvents)
// clang-format on
