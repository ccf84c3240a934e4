// A layer that prints the launches that reach it, and can stand for a less willing driver.
//   MOCK_RESOURCES=N     Groups of more than N items get CL_OUT_OF_RESOURCES.
//   MOCK_FOLDED_LIMIT=N  A folded kernel allows only N items, and says so.
//   MOCK_BUILD_THREADS=1 Prints whether the thread of each build has launched before.
//   MOCK_PLATFORM=TEXT   Is the platform's name and version.
//   MOCK_ARGUMENT=N      clSetKernelArg refuses a local argument of more than N bytes.
//   MOCK_SCRATCH=N       Prints each buffer that is made without data, and refuses larger ones.
//   MOCK_LAUNCHES=N      Launches after the first N get CL_OUT_OF_RESOURCES.
//   MOCK_STARTS=1        The Nth launch is said to start at time N, and to end at 100 + N.
//   MOCK_UNBUILDABLE=RE  A source that matches fails to build, and its log is MOCK_LOG.
//   MOCK_REQUIRED=N      A program fails to build or link if a kernel requires more than N items.
//   MOCK_LATE=N          Groups of more than N items are taken, and fail in their event, or else
//   clFinish. MOCK_AT_FINISH=1     That failure comes only in clFinish. MOCK_KERNEL=NAME
//   MOCK_RESOURCES and MOCK_LATE hold only for this kernel. MOCK_MUTABLE=1       Recorded launches
//   get a handle, as with mutable dispatch.
// It offers clSetKernelExecInfoARM, which prints its calls, and a vendor's clSetKernelModeMOCK.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <regex.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static cl_icd_dispatch next, table;
static _Thread_local int hasLaunched;
static _Atomic size_t launchCount;
static cl_event launched[64], doomed;
static _Atomic int hasLostUnseen;

static size_t setting(const char *name) {
  return getenv(name) ? strtoul(getenv(name), NULL, 10) : SIZE_MAX;
}

static int sourceMatches(cl_program program, const char *pattern) {
  static _Thread_local char text[1 << 16];
  regex_t compiled;
  if (!pattern || next.clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof text, text, NULL) ||
      regcomp(&compiled, pattern, REG_EXTENDED | REG_NEWLINE))
    return 0;
  int matches = !regexec(&compiled, text, 0, NULL, 0);
  regfree(&compiled);
  return matches;
}

static int isFolded(cl_kernel kernel) {
  cl_program program = NULL;
  return !next.clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL) &&
         sourceMatches(program, "Folded by clfold");
}

static cl_int answer(const char *text, size_t size, void *value, size_t *sizeOut) {
  if (value && size <= strlen(text))
    return CL_INVALID_VALUE;
  if (value)
    memcpy(value, text, strlen(text) + 1);
  if (sizeOut)
    *sizeOut = strlen(text) + 1;
  return CL_SUCCESS;
}

static size_t limitOf(cl_kernel kernel) {
  return isFolded(kernel) ? setting("MOCK_FOLDED_LIMIT") : SIZE_MAX;
}

static cl_int CL_API_CALL getGroupInfo(cl_kernel kernel, cl_device_id device,
                                       cl_kernel_work_group_info name, size_t size, void *value,
                                       size_t *sizeOut) {
  cl_int status = next.clGetKernelWorkGroupInfo(kernel, device, name, size, value, sizeOut);
  if (!status && value && name == CL_KERNEL_WORK_GROUP_SIZE && *(size_t *)value > limitOf(kernel))
    *(size_t *)value = limitOf(kernel);
  return status;
}

static cl_int CL_API_CALL getPlatformInfo(cl_platform_id platform, cl_platform_info name,
                                          size_t size, void *value, size_t *sizeOut) {
  const char *text = getenv("MOCK_PLATFORM");
  if (!text || (name != CL_PLATFORM_NAME && name != CL_PLATFORM_VERSION))
    return next.clGetPlatformInfo(platform, name, size, value, sizeOut);
  return answer(text, size, value, sizeOut);
}

/// A binary has no source to match, so no process gets the folds that another has built.
static cl_int CL_API_CALL getDeviceInfo(cl_device_id device, cl_device_info name, size_t size,
                                        void *value, size_t *sizeOut) {
  char vendor[32];
  snprintf(vendor, sizeof vendor, "Mock %d", (int)getpid());
  return name == CL_DEVICE_VENDOR ? answer(vendor, size, value, sizeOut)
                                  : next.clGetDeviceInfo(device, name, size, value, sizeOut);
}

static cl_int CL_API_CALL getBuildInfo(cl_program program, cl_device_id device,
                                       cl_program_build_info name, size_t size, void *value,
                                       size_t *sizeOut) {
  return name == CL_PROGRAM_BUILD_LOG && getenv("MOCK_LOG") &&
                 sourceMatches(program, getenv("MOCK_UNBUILDABLE"))
             ? answer(getenv("MOCK_LOG"), size, value, sizeOut)
             : next.clGetProgramBuildInfo(program, device, name, size, value, sizeOut);
}

static int hasName(cl_kernel kernel, const char *name) {
  char own[64] = "";
  next.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof own, own, NULL);
  return !strcmp(own, name);
}

static size_t hiddenLimit(cl_kernel kernel, const char *name) {
  return !getenv("MOCK_KERNEL") || hasName(kernel, getenv("MOCK_KERNEL")) ? setting(name)
                                                                          : SIZE_MAX;
}

static void failDoomed(void) {
  if (doomed) {
    next.clSetUserEventStatus(doomed, CL_OUT_OF_RESOURCES);
    next.clReleaseEvent(doomed);
  }
  doomed = NULL;
}

static cl_int CL_API_CALL finish(cl_command_queue queue) {
  failDoomed();
  cl_int status = next.clFinish(queue);
  return atomic_exchange(&hasLostUnseen, 0) ? CL_OUT_OF_RESOURCES : status;
}

static cl_int loseLaunch(cl_kernel kernel, cl_event *event) {
  cl_context context = NULL;
  next.clGetKernelInfo(kernel, CL_KERNEL_CONTEXT, sizeof context, &context, NULL);
  failDoomed();
  hasLostUnseen |= !event;
  if (event)
    next.clRetainEvent(doomed = *event = next.clCreateUserEvent(context, NULL));
  if (!getenv("MOCK_AT_FINISH") || hasName(kernel, "clfold_empty"))
    failDoomed();
  return CL_SUCCESS;
}

static cl_int CL_API_CALL enqueue(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                  const size_t *offset, const size_t *global, const size_t *local,
                                  cl_uint waitCount, const cl_event *waitList, cl_event *event) {
  hasLaunched = 1;
  size_t items = local ? local[0] : 0;
  cl_int status = CL_OUT_OF_RESOURCES;
  if (items > limitOf(kernel))
    status = CL_INVALID_WORK_GROUP_SIZE;
  else if (items > hiddenLimit(kernel, "MOCK_LATE"))
    status = loseLaunch(kernel, event);
  else if (items <= hiddenLimit(kernel, "MOCK_RESOURCES") && launchCount < setting("MOCK_LAUNCHES"))
    status = next.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
                                         waitCount, waitList, event);
  if (!status && ++launchCount < 64 && event)
    launched[launchCount] = *event;
  printf("mock: %s, %zu in groups of %zu: %d\n",
         isFolded(kernel)                  ? "folded"
         : hasName(kernel, "clfold_empty") ? "empty"
                                           : "original",
         global[0], items, status);
  return status;
}

static cl_int CL_API_CALL getTime(cl_event event, cl_profiling_info name, size_t size, void *value,
                                  size_t *sizeOut) {
  cl_int status = next.clGetEventProfilingInfo(event, name, size, value, sizeOut);
  for (size_t at = 1; at < 64 && !status && value && getenv("MOCK_STARTS"); ++at)
    if (launched[at] == event)
      *(cl_ulong *)value = name >= CL_PROFILING_COMMAND_END ? 100 + at : at;
  return status;
}

static cl_int CL_API_CALL setArgument(cl_kernel kernel, cl_uint index, size_t size,
                                      const void *value) {
  return !value && size > setting("MOCK_ARGUMENT")
             ? CL_INVALID_ARG_SIZE
             : next.clSetKernelArg(kernel, index, size, value);
}

static cl_mem CL_API_CALL createBuffer(cl_context context, cl_mem_flags flags, size_t size,
                                       void *data, cl_int *status) {
  if (!data && size > setting("MOCK_SCRATCH")) {
    *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return NULL;
  }
  if (!data && getenv("MOCK_SCRATCH"))
    printf("mock: scratch of %zu bytes\n", size);
  return next.clCreateBuffer(context, flags, size, data, status);
}

static int requiresTooMuch(cl_program program) {
  cl_kernel kernels[16];
  cl_uint count = 0;
  int isTooMuch = 0;
  if (getenv("MOCK_REQUIRED"))
    next.clCreateKernelsInProgram(program, 16, kernels, &count);
  for (cl_uint at = 0; at < count; ++at) {
    size_t size[3] = {0};
    next.clGetKernelWorkGroupInfo(kernels[at], NULL, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof size,
                                  size, NULL);
    isTooMuch |= size[0] * size[1] * size[2] > setting("MOCK_REQUIRED");
    next.clReleaseKernel(kernels[at]);
  }
  return isTooMuch;
}

static cl_int CL_API_CALL build(cl_program program, cl_uint count, const cl_device_id *devices,
                                const char *options, void(CL_CALLBACK *notify)(cl_program, void *),
                                void *data) {
  if (getenv("MOCK_BUILD_THREADS"))
    printf("mock: build on a thread that has %slaunched\n", hasLaunched ? "" : "not ");
  if (sourceMatches(program, getenv("MOCK_UNBUILDABLE"))) {
    puts("mock: refuses to build");
    return CL_BUILD_PROGRAM_FAILURE;
  }
  cl_int status = next.clBuildProgram(program, count, devices, options, notify, data);
  if (status || !requiresTooMuch(program))
    return status;
  puts("mock: refuses the required size");
  return CL_COMPILE_PROGRAM_FAILURE;
}

static cl_program CL_API_CALL linkProgram(cl_context context, cl_uint count,
                                          const cl_device_id *devices, const char *options,
                                          cl_uint inputCount, const cl_program *inputs,
                                          void(CL_CALLBACK *notify)(cl_program, void *), void *data,
                                          cl_int *status) {
  cl_program program = next.clLinkProgram(context, count, devices, options, inputCount, inputs,
                                          notify, data, status);
  if (program && requiresTooMuch(program))
    *status = CL_LINK_PROGRAM_FAILURE;
  return program;
}

typedef cl_int(CL_API_CALL *Recorder)(void *, cl_command_queue, const void *, cl_kernel, cl_uint,
                                      const size_t *, const size_t *, const size_t *, cl_uint,
                                      const void *, void *, void **);
static Recorder recordBelow;

static cl_int CL_API_CALL recordMutable(void *commands, cl_command_queue queue,
                                        const void *properties, cl_kernel kernel,
                                        cl_uint dimensions, const size_t *offset,
                                        const size_t *global, const size_t *local,
                                        cl_uint waitCount, const void *waitList, void *point,
                                        void **command) {
  (void)properties;
  if (command)
    *command = &recordBelow;
  return recordBelow(commands, queue, NULL, kernel, dimensions, offset, global, local, waitCount,
                     waitList, point, NULL);
}

static cl_int CL_API_CALL getCommandInfo(void) { return CL_INVALID_VALUE; }

static cl_int CL_API_CALL setInfo(cl_kernel kernel, cl_uint name, size_t size, const void *value) {
  printf("mock: %s gets %#x: %zu\n", isFolded(kernel) ? "folded" : "original", name,
         *(const size_t *)value);
  return size == sizeof(size_t) ? CL_SUCCESS : CL_INVALID_VALUE;
}

static void *CL_API_CALL findExtension(cl_platform_id platform, const char *name) {
  if (!strcmp(name, "clSetKernelExecInfoARM") || !strcmp(name, "clSetKernelModeMOCK"))
    return (void *)setInfo;
  if (getenv("MOCK_MUTABLE") && !strcmp(name, "clGetMutableCommandInfoKHR"))
    return (void *)getCommandInfo;
  if (getenv("MOCK_MUTABLE") && !strcmp(name, "clCommandNDRangeKernelKHR")) {
    recordBelow = (Recorder)next.clGetExtensionFunctionAddressForPlatform(platform, name);
    return (void *)recordMutable;
  }
  return next.clGetExtensionFunctionAddressForPlatform(platform, name);
}

cl_int CL_API_CALL clGetLayerInfo(cl_layer_info name, size_t room, void *value, size_t *sizeOut) {
  if (name != CL_LAYER_API_VERSION || (value && room < sizeof(cl_layer_api_version)))
    return CL_INVALID_VALUE;
  if (value)
    *(cl_layer_api_version *)value = CL_LAYER_API_VERSION_100;
  if (sizeOut)
    *sizeOut = sizeof(cl_layer_api_version);
  return CL_SUCCESS;
}

cl_int CL_API_CALL clInitLayer(cl_uint entries, const cl_icd_dispatch *below, cl_uint *entriesOut,
                               const cl_icd_dispatch **tableOut) {
  size_t known = sizeof table / sizeof(void *);
  *entriesOut = entries < known ? entries : known;
  memcpy(&next, below, *entriesOut * sizeof(void *));
  table = next;
  table.clGetPlatformInfo = getPlatformInfo;
  table.clGetDeviceInfo = getDeviceInfo;
  table.clGetKernelWorkGroupInfo = getGroupInfo;
  table.clEnqueueNDRangeKernel = enqueue;
  table.clGetExtensionFunctionAddressForPlatform = findExtension;
  table.clBuildProgram = build;
  table.clLinkProgram = linkProgram;
  table.clFinish = finish;
  table.clGetProgramBuildInfo = getBuildInfo;
  table.clGetEventProfilingInfo = getTime;
  table.clSetKernelArg = setArgument;
  table.clCreateBuffer = createBuffer;
  *tableOut = &table;
  return CL_SUCCESS;
}
