// A layer that prints how each program is created, and stands for drivers that differ in binaries.
//   BUILDS_DRIVER=TEXT  Is the driver's version.
//   BUILDS_REJECT=1     Binaries are invalid.
//   BUILDS_FAIL=1       Binaries are accepted, and do not build.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cl_icd_dispatch next, table;
static cl_program loaded;

static cl_program CL_API_CALL fromSource(cl_context context, cl_uint count, const char **parts,
                                         const size_t *lengths, cl_int *status) {
  puts("source");
  loaded = NULL;
  return next.clCreateProgramWithSource(context, count, parts, lengths, status);
}

static cl_program CL_API_CALL fromBinary(cl_context context, cl_uint count,
                                         const cl_device_id *devices, const size_t *sizes,
                                         const unsigned char **binaries, cl_int *statuses,
                                         cl_int *status) {
  puts("binary");
  if (!getenv("BUILDS_REJECT"))
    return loaded = next.clCreateProgramWithBinary(context, count, devices, sizes, binaries,
                                                   statuses, status);
  if (status)
    *status = CL_INVALID_BINARY;
  return NULL;
}

static cl_int CL_API_CALL build(cl_program program, cl_uint count, const cl_device_id *devices,
                                const char *options, void(CL_CALLBACK *notify)(cl_program, void *),
                                void *data) {
  return program == loaded && getenv("BUILDS_FAIL")
             ? CL_BUILD_PROGRAM_FAILURE
             : next.clBuildProgram(program, count, devices, options, notify, data);
}

static cl_int CL_API_CALL getDeviceInfo(cl_device_id device, cl_device_info name, size_t size,
                                        void *value, size_t *sizeOut) {
  const char *version = getenv("BUILDS_DRIVER");
  if (!version || name != CL_DRIVER_VERSION)
    return next.clGetDeviceInfo(device, name, size, value, sizeOut);
  if (value)
    snprintf(value, size, "%s", version);
  if (sizeOut)
    *sizeOut = strlen(version) + 1;
  return CL_SUCCESS;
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
  table.clCreateProgramWithSource = fromSource;
  table.clCreateProgramWithBinary = fromBinary;
  table.clBuildProgram = build;
  table.clGetDeviceInfo = getDeviceInfo;
  *tableOut = &table;
  return CL_SUCCESS;
}
