// Remembers each queue's device, which spares a folded launch a call to the driver.
#include "Contexts.h"
#include "LateFailures.h"
#include "Table.h"

namespace clfold::layer {
namespace {

auto &queueDevices = *new Table<cl_command_queue, cl_device_id>;

[[gnu::noinline]] cl_device_id askForDevice(cl_command_queue queue) {
  return valueOf<cl_device_id>(next.clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
}

cl_command_queue addQueue(cl_command_queue queue) {
  if (queue)
    queueDevices.add(queue, std::make_shared<cl_device_id>(askForDevice(queue)));
  return queue;
}

cl_command_queue CL_API_CALL createQueue(cl_context context, cl_device_id device,
                                         cl_command_queue_properties properties,
                                         cl_int *status) noexcept {
  return addQueue(next.clCreateCommandQueue(context, device, properties, status));
}

cl_command_queue CL_API_CALL createQueueWithProperties(cl_context context, cl_device_id device,
                                                       const cl_queue_properties *properties,
                                                       cl_int *status) noexcept {
  return addQueue(next.clCreateCommandQueueWithProperties(context, device, properties, status));
}

cl_int CL_API_CALL retainQueue(cl_command_queue queue) noexcept {
  queueDevices.retain(queue);
  return next.clRetainCommandQueue(queue);
}

cl_int CL_API_CALL releaseQueue(cl_command_queue queue) noexcept {
  if (queueDevices.release(queue))
    stopWatching(queue);
  return next.clReleaseCommandQueue(queue);
}

cl_int CL_API_CALL getQueueInfo(cl_command_queue queue, cl_command_queue_info name, size_t size,
                                void *value, size_t *sizeOut) noexcept {
  if (name == CL_QUEUE_REFERENCE_COUNT)
    dropHiddenObjects(valueOf<cl_context>(next.clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT));
  return next.clGetCommandQueueInfo(queue, name, size, value, sizeOut);
}

} // namespace

cl_device_id deviceOf(cl_command_queue queue) {
  const cl_device_id *known = queueDevices.peek(queue);
  // A vendor's own function may have made the queue.
  return known ? *known : askForDevice(queue);
}

void interceptQueues(cl_icd_dispatch &table) {
  table.clCreateCommandQueue = createQueue;
  table.clCreateCommandQueueWithProperties = createQueueWithProperties;
  table.clGetCommandQueueInfo = getQueueInfo;
  table.clRetainCommandQueue = retainQueue;
  table.clReleaseCommandQueue = releaseQueue;
}

} // namespace clfold::layer
