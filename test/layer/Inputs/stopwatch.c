// A layer that makes up the times of launches, so that tests of tuning do not rest on real ones.
// A launch takes 20 us for each item of its group, or else always 20 us if STOPWATCH_FLAT is set.
// With STOPWATCH_SPOILS=N, groups of fewer than N items ignore the global offset.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static cl_icd_dispatch next, table;
static pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;
static struct {
  cl_event event;
  cl_ulong items;
} launches[256];
static unsigned launchCount;

static cl_int enqueue(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                      const size_t *offset, const size_t *global, const size_t *local,
                      cl_uint waitCount, const cl_event *waitList, cl_event *event) {
  size_t items = local ? local[0] : 1000;
  if (getenv("STOPWATCH_SPOILS") && items < strtoul(getenv("STOPWATCH_SPOILS"), NULL, 10))
    offset = NULL;
  cl_int status = next.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
                                              waitCount, waitList, event);
  pthread_mutex_lock(&guard);
  if (status == CL_SUCCESS && event) {
    launches[launchCount % 256].event = *event;
    launches[launchCount++ % 256].items = getenv("STOPWATCH_FLAT") ? 1 : items;
  }
  pthread_mutex_unlock(&guard);
  return status;
}

static cl_int tellTime(cl_event event, cl_profiling_info name, size_t size, void *value,
                       size_t *sizeOut) {
  cl_int status = next.clGetEventProfilingInfo(event, name, size, value, sizeOut);
  cl_ulong time = 1;
  pthread_mutex_lock(&guard);
  // Handles are used again, so the latest counts.
  for (unsigned at = launchCount < 256 ? 0 : launchCount - 256; at < launchCount; ++at)
    if (name == CL_PROFILING_COMMAND_END && launches[at % 256].event == event)
      time = 1 + launches[at % 256].items * 20000;
  pthread_mutex_unlock(&guard);
  if (status == CL_SUCCESS && value)
    memcpy(value, &time, sizeof time);
  return status;
}

cl_int clGetLayerInfo(cl_layer_info name, size_t size, void *value, size_t *sizeOut) {
  cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (name != CL_LAYER_API_VERSION || (value && size < sizeof version))
    return CL_INVALID_VALUE;
  if (value)
    memcpy(value, &version, sizeof version);
  if (sizeOut)
    *sizeOut = sizeof version;
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch *below, cl_uint *entriesOut,
                   const cl_icd_dispatch **tableOut) {
  *entriesOut = entries < sizeof table / sizeof(void *) ? entries : sizeof table / sizeof(void *);
  memcpy(&next, below, *entriesOut * sizeof(void *));
  table = next;
  table.clEnqueueNDRangeKernel = enqueue;
  table.clGetEventProfilingInfo = tellTime;
  *tableOut = &table;
  return CL_SUCCESS;
}
