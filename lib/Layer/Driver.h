// The OpenCL implementation below the layer. Calls through `next` never come back to us.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include "clfold/Geometry/Size.h"

#include <memory>
#include <string>
#include <vector>

namespace clfold::layer {

inline cl_icd_dispatch next;

/// These three call a clGet...Info function, and give zero or nothing if it fails.
template <class Value, class Get, class... Keys> Value valueOf(Get get, Keys... keys) {
  Value value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers.
  return get(keys..., sizeof(Value), static_cast<void *>(&value), nullptr) == CL_SUCCESS ? value
                                                                                         : Value{};
}

template <class Element, class Get, class... Keys>
std::vector<Element> listOf(Get get, Keys... keys) {
  size_t bytes = 0;
  if (get(keys..., 0, nullptr, &bytes) != CL_SUCCESS || !bytes)
    return {};
  std::vector<Element> elements(bytes / sizeof(Element)); // NOLINT(bugprone-sizeof-expression)
  if (get(keys..., bytes, static_cast<void *>(elements.data()), nullptr) != CL_SUCCESS)
    return {};
  return elements;
}

template <class Get, class... Keys> std::string textOf(Get get, Keys... keys) {
  std::vector<char> text = listOf<char>(get, keys...);
  text.push_back('\0');
  return text.data();
}

/// Answers a clGet...Info call in the driver's place.
cl_int answerQuery(const void *data, size_t bytes, size_t room, void *value, size_t *sizeOut);

struct Release {
  void operator()(cl_command_queue queue) const { next.clReleaseCommandQueue(queue); }
  void operator()(cl_program program) const { next.clReleaseProgram(program); }
  void operator()(cl_kernel kernel) const { next.clReleaseKernel(kernel); }
  void operator()(cl_mem memory) const { next.clReleaseMemObject(memory); }
};
template <class Handle> using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

/// What the device really allows this kernel (any, if it is null), or what the user has us pretend.
Limits limitsOf(cl_kernel kernel, cl_device_id device);

std::optional<Size> requiredSizeOf(cl_kernel kernel, cl_device_id device);

/// As the driver counts them.
uint64_t localBytesOf(cl_kernel kernel, cl_device_id device);

/// Null if that is no queue.
cl_device_id deviceOf(cl_command_queue queue);

/// A query need not name the device if the kernel's program has only one.
cl_device_id deviceFor(cl_kernel kernel, cl_device_id named);

/// The device that `context` knows `device` as: itself, or the one that it is a part of.
cl_device_id memberOf(cl_context context, cl_device_id device);

/// Whether a compiler's log says that a kernel has too much local memory.
bool blamesLocalMemory(const std::string &log);

/// Each file's part of the layer's dispatch table.
void interceptCallbacks(cl_icd_dispatch &table);
void interceptExtensions(cl_icd_dispatch &table);
void interceptContexts(cl_icd_dispatch &table);
void interceptEvents(cl_icd_dispatch &table);
void interceptQueues(cl_icd_dispatch &table);
void interceptPrograms(cl_icd_dispatch &table);
void interceptSubstitutes(cl_icd_dispatch &table);
void interceptBinaries(cl_icd_dispatch &table);
void interceptKernels(cl_icd_dispatch &table);
void interceptLimits(cl_icd_dispatch &table);
void interceptSubGroups(cl_icd_dispatch &table); ///< On top of the limits.
void interceptLaunches(cl_icd_dispatch &table);
void interceptTiming(cl_icd_dispatch &table); ///< On top of all.

} // namespace clfold::layer
