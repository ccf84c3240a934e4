// A board's own OpenCL library: no ICD loader, no layers, no symbol versions, and groups of at most
// 12 items. It has each launch computed by the clfold-device that VENDOR_WORKER names, which may be
// for another architecture than this library.
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { limit = 12, mostArguments = 8, mostBuffers = 64 };

struct _cl_mem {
  size_t size;
  void *bytes;
};
struct _cl_program {
  char source[1 << 14], options[1024];
  cl_build_status status;
};
struct _cl_kernel {
  cl_program program;
  char name[64];
  size_t required[3];
  cl_uint count;
  struct {
    size_t size;
    cl_mem buffer;
    unsigned char bytes[16];
    int isLocal;
  } arguments[mostArguments];
};

static struct _cl_platform_id {
  void *unused;
} platform;
static struct _cl_device_id {
  void *unused;
} device;
static struct _cl_context {
  void *unused;
} context;
static struct _cl_command_queue {
  void *unused;
} queue;
static struct _cl_mem buffers[mostBuffers];
static size_t bufferCount;

static cl_int answer(const void *data, size_t size, size_t room, void *out, size_t *sizeOut) {
  if (out && room < size)
    return CL_INVALID_VALUE;
  if (out)
    memcpy(out, data, size);
  if (sizeOut)
    *sizeOut = size;
  return CL_SUCCESS;
}

static void *made(void *object, cl_int *status) {
  if (status)
    *status = CL_SUCCESS;
  return object;
}

#define QUERY cl_uint key, size_t room, void *out, size_t *sizeOut
#define TEXT(key, text)                                                                            \
  case key: return answer(text, strlen(text) + 1, room, out, sizeOut)
#define VALUE(key, Type, ...)                                                                      \
  case key: return answer((Type[]){__VA_ARGS__}, sizeof((Type[]){__VA_ARGS__}), room, out, sizeOut)
// Nothing is ever freed.
#define COUNTED(Name, Type)                                                                        \
  cl_int clRetain##Name(Type object) { return CL_SUCCESS; }                                        \
  cl_int clRelease##Name(Type object) { return CL_SUCCESS; }

COUNTED(Context, cl_context)
COUNTED(CommandQueue, cl_command_queue)
COUNTED(MemObject, cl_mem)
COUNTED(Program, cl_program)
COUNTED(Kernel, cl_kernel)

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *out, cl_uint *count) {
  if (out)
    *out = &platform;
  if (count)
    *count = 1;
  return CL_SUCCESS;
}

cl_int clGetDeviceIDs(cl_platform_id of, cl_device_type type, cl_uint room, cl_device_id *out,
                      cl_uint *count) {
  if (out)
    *out = &device;
  if (count)
    *count = 1;
  return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id of, QUERY) {
  switch (key) {
    TEXT(CL_PLATFORM_NAME, "Board");
    TEXT(CL_PLATFORM_VERSION, "OpenCL 1.2 board");
    TEXT(CL_PLATFORM_EXTENSIONS, "");
  }
  return CL_INVALID_VALUE;
}

cl_int clGetDeviceInfo(cl_device_id of, QUERY) {
  switch (key) {
    TEXT(CL_DEVICE_NAME, "Small GPU");
    TEXT(CL_DEVICE_VERSION, "OpenCL 1.2 board");
    TEXT(CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 1.2 ");
    TEXT(CL_DRIVER_VERSION, "1");
    TEXT(CL_DEVICE_EXTENSIONS, "");
    VALUE(CL_DEVICE_PLATFORM, cl_platform_id, &platform);
    VALUE(CL_DEVICE_TYPE, cl_device_type, CL_DEVICE_TYPE_GPU);
    VALUE(CL_DEVICE_MAX_WORK_GROUP_SIZE, size_t, limit);
    VALUE(CL_DEVICE_MAX_WORK_ITEM_SIZES, size_t, limit, limit, limit);
    VALUE(CL_DEVICE_LOCAL_MEM_SIZE, cl_ulong, 16384);
    VALUE(CL_DEVICE_MAX_MEM_ALLOC_SIZE, cl_ulong, 1 << 28);
    VALUE(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, cl_ulong, 1 << 16);
    VALUE(CL_DEVICE_MAX_COMPUTE_UNITS, cl_uint, 1);
    VALUE(CL_DEVICE_ADDRESS_BITS, cl_uint, 8 * sizeof(void *));
    VALUE(CL_DEVICE_MEM_BASE_ADDR_ALIGN, cl_uint, 1024);
    VALUE(CL_DEVICE_IMAGE_SUPPORT, cl_bool, CL_FALSE);
  }
  return CL_INVALID_VALUE;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *devices,
                           void (*notify)(const char *, const void *, size_t, void *), void *data,
                           cl_int *status) {
  return made(&context, status);
}

cl_int clGetContextInfo(cl_context of, QUERY) {
  switch (key) { VALUE(CL_CONTEXT_DEVICES, cl_device_id, &device); }
  return CL_INVALID_VALUE;
}

cl_command_queue clCreateCommandQueue(cl_context in, cl_device_id on,
                                      cl_command_queue_properties properties, cl_int *status) {
  return made(&queue, status);
}

cl_int clGetCommandQueueInfo(cl_command_queue of, QUERY) {
  switch (key) {
    VALUE(CL_QUEUE_CONTEXT, cl_context, &context);
    VALUE(CL_QUEUE_DEVICE, cl_device_id, &device);
    VALUE(CL_QUEUE_PROPERTIES, cl_command_queue_properties, 0);
  }
  return CL_INVALID_VALUE;
}

cl_mem clCreateBuffer(cl_context in, cl_mem_flags flags, size_t size, void *data, cl_int *status) {
  if (bufferCount == mostBuffers)
    abort();
  cl_mem buffer = &buffers[bufferCount++];
  *buffer = (struct _cl_mem){size, calloc(size, 1)};
  if (data)
    memcpy(buffer->bytes, data, size);
  return made(buffer, status);
}

cl_int clEnqueueReadBuffer(cl_command_queue in, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t size, void *out, cl_uint waits, const cl_event *list,
                           cl_event *event) {
  memcpy(out, (char *)buffer->bytes + offset, size);
  return CL_SUCCESS;
}

cl_program clCreateProgramWithSource(cl_context in, cl_uint count, const char **parts,
                                     const size_t *lengths, cl_int *status) {
  cl_program program = calloc(1, sizeof *program);
  program->status = CL_BUILD_NONE;
  for (cl_uint at = 0; at < count; ++at)
    strncat(program->source, parts[at], lengths && lengths[at] ? lengths[at] : strlen(parts[at]));
  return made(program, status);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *options, void (*notify)(cl_program, void *), void *data) {
  snprintf(program->options, sizeof program->options, "%s", options ? options : "");
  program->status = CL_BUILD_SUCCESS;
  if (notify)
    notify(program, data);
  return CL_SUCCESS;
}

cl_int clGetProgramInfo(cl_program program, QUERY) {
  switch (key) {
    TEXT(CL_PROGRAM_SOURCE, program->source);
    VALUE(CL_PROGRAM_CONTEXT, cl_context, &context);
    VALUE(CL_PROGRAM_NUM_DEVICES, cl_uint, 1);
    VALUE(CL_PROGRAM_DEVICES, cl_device_id, &device);
  }
  return CL_INVALID_VALUE;
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id on, QUERY) {
  switch (key) {
    TEXT(CL_PROGRAM_BUILD_OPTIONS, program->options);
    TEXT(CL_PROGRAM_BUILD_LOG, "");
    VALUE(CL_PROGRAM_BUILD_STATUS, cl_build_status, program->status);
  }
  return CL_INVALID_VALUE;
}

/// A source has one kernel.
cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *status) {
  cl_kernel kernel = calloc(1, sizeof *kernel);
  *kernel = (struct _cl_kernel){.program = program, .count = 1};
  snprintf(kernel->name, sizeof kernel->name, "%s", name);
  for (const char *at = strstr(program->source, "kernel void"); *at != ')'; ++at)
    kernel->count += *at == ',';
  const char *attribute = strstr(program->source, "((reqd_work_group_size");
  if (attribute)
    sscanf(attribute, "((reqd_work_group_size(%zu, %zu, %zu", &kernel->required[0],
           &kernel->required[1], &kernel->required[2]);
  return made(kernel, status);
}

cl_int clGetKernelInfo(cl_kernel kernel, QUERY) {
  switch (key) {
    TEXT(CL_KERNEL_FUNCTION_NAME, kernel->name);
    VALUE(CL_KERNEL_NUM_ARGS, cl_uint, kernel->count);
    VALUE(CL_KERNEL_CONTEXT, cl_context, &context);
    VALUE(CL_KERNEL_PROGRAM, cl_program, kernel->program);
  }
  return CL_INVALID_VALUE;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id on, QUERY) {
  size_t *required = kernel->required;
  switch (key) {
    VALUE(CL_KERNEL_WORK_GROUP_SIZE, size_t, limit);
    VALUE(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, size_t, required[0], required[1], required[2]);
    VALUE(CL_KERNEL_LOCAL_MEM_SIZE, cl_ulong, 0);
  }
  return CL_INVALID_VALUE;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
  if (index >= kernel->count)
    return CL_INVALID_ARG_INDEX;
  __typeof__(&kernel->arguments[0]) argument = &kernel->arguments[index];
  argument->size = size;
  argument->isLocal = !value;
  argument->buffer = NULL;
  if (value)
    memcpy(argument->bytes, value, size);
  for (cl_mem buffer = buffers; value && buffer < buffers + bufferCount; ++buffer)
    if (size == sizeof buffer && !memcmp(value, &buffer, size))
      argument->buffer = buffer;
  return CL_SUCCESS;
}

static void printBytes(FILE *file, const unsigned char *bytes, size_t size) {
  fputs("\"bytes\": \"", file);
  for (size_t at = 0; at < size; ++at)
    fprintf(file, "%02x", bytes[at]);
  fputs("\"}", file);
}

static void writeLaunch(cl_kernel kernel, size_t global, size_t local) {
  FILE *file = fopen("launched.cl", "w");
  fputs(kernel->program->source, file);
  fclose(file);
  file = fopen("launched.json", "w");
  fprintf(file,
          "{\"version\": 2, \"source\": \"launched.cl\", \"kernel\": \"%s\", \"options\": \"%s\", "
          "\"global_size\": [%zu], \"local_size\": [%zu], \"arguments\": [",
          kernel->name, kernel->program->options, global, local);
  for (cl_uint at = 0; at < kernel->count; ++at) {
    cl_mem buffer = kernel->arguments[at].buffer;
    size_t size = kernel->arguments[at].size;
    fputs(at ? ", " : "", file);
    if (kernel->arguments[at].isLocal) {
      fprintf(file, "{\"kind\": \"local\", \"count\": %zu}", size);
      continue;
    }
    fputs(buffer ? "{\"kind\": \"buffer\", \"fill\": \"bytes\", " : "{\"kind\": \"value\", ", file);
    printBytes(file, buffer ? buffer->bytes : kernel->arguments[at].bytes,
               buffer ? buffer->size : size);
  }
  fputs("]}", file);
  fclose(file);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue in, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *global, const size_t *local,
                              cl_uint waits, const cl_event *list, cl_event *event) {
  if (*local > limit || (*kernel->required && *local != *kernel->required))
    return CL_INVALID_WORK_GROUP_SIZE;
  if (event)
    *event = NULL;
  printf("driver: %zu groups of %zu\n", *global / *local, *local);
  writeLaunch(kernel, *global, *local);
  if (system("unset LD_PRELOAD LD_LIBRARY_PATH OPENCL_LAYERS; \"$VENDOR_WORKER\" launch "
             "launched.json --device pocl --output launched > /dev/null"))
    return CL_OUT_OF_HOST_MEMORY;
  for (cl_uint at = 0; at < kernel->count; ++at) {
    cl_mem buffer = kernel->arguments[at].buffer;
    if (!buffer)
      continue;
    char path[32];
    snprintf(path, sizeof path, "launched/%u.bin", at);
    FILE *file = fopen(path, "rb");
    if (!file || fread(buffer->bytes, 1, buffer->size, file) != buffer->size || fclose(file))
      return CL_OUT_OF_HOST_MEMORY;
  }
  return CL_SUCCESS;
}
