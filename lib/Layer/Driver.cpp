#include "Driver.h"

#include "Registry.h"
#include "Settings.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace clfold::layer {

cl_int answerQuery(const void *data, size_t bytes, size_t room, void *value, size_t *sizeOut) {
  if (value && room < bytes)
    return CL_INVALID_VALUE;
  if (value)
    std::memcpy(value, data, bytes);
  if (sizeOut)
    *sizeOut = bytes;
  return CL_SUCCESS;
}

Limits limitsOf(cl_kernel kernel, cl_device_id device) {
  uint64_t items =
      std::min<uint64_t>(settings().groupLimit, valueOf<size_t>(next.clGetDeviceInfo, device,
                                                                CL_DEVICE_MAX_WORK_GROUP_SIZE));
  if (auto own = kernel ? valueOf<size_t>(next.clGetKernelWorkGroupInfo, kernel, device,
                                          CL_KERNEL_WORK_GROUP_SIZE)
                        : 0)
    items = std::min<uint64_t>(items, own);
  Size extents;
  std::vector<size_t> sizes =
      listOf<size_t>(next.clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_ITEM_SIZES);
  for (size_t d = 0; d < std::min<size_t>(sizes.size(), dimensionCount); ++d)
    extents[d] = std::clamp<uint64_t>(
        sizes[d], 1, settings().extentLimit ? (*settings().extentLimit)[d] : maxGroupItems);
  return {std::max<uint64_t>(items, 1), extents};
}

std::optional<Size> requiredSizeOf(cl_kernel kernel, cl_device_id device) {
  if (const KernelState *state = kernels().peek(kernel); state && state->requiredSize)
    return state->requiredSize;
  auto size = valueOf<std::array<size_t, dimensionCount>>(
      next.clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
  return size[0] ? std::optional(Size{{size[0], size[1], size[2]}}) : std::nullopt;
}

uint64_t localBytesOf(cl_kernel kernel, cl_device_id device) {
  return valueOf<cl_ulong>(next.clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_LOCAL_MEM_SIZE);
}

bool blamesLocalMemory(const std::string &log) {
  // The words of NVIDIA's ptxas, and of two versions of AMD's compiler.
  return std::ranges::any_of(
      std::array{"uses too much shared data", "local memory limit exceeded",
                 "error: local memory ("},
      [&](const char *words) { return log.find(words) != std::string::npos; });
}

cl_device_id deviceFor(cl_kernel kernel, cl_device_id named) {
  if (named)
    return named;
  auto program = valueOf<cl_program>(next.clGetKernelInfo, kernel, CL_KERNEL_PROGRAM);
  std::vector<cl_device_id> devices =
      listOf<cl_device_id>(next.clGetProgramInfo, program, CL_PROGRAM_DEVICES);
  return devices.empty() ? nullptr : devices.front();
}

cl_device_id memberOf(cl_context context, cl_device_id device) {
  std::vector<cl_device_id> members =
      listOf<cl_device_id>(next.clGetContextInfo, context, CL_CONTEXT_DEVICES);
  for (cl_device_id part = device; part;
       part = valueOf<cl_device_id>(next.clGetDeviceInfo, part, CL_DEVICE_PARENT_DEVICE))
    if (std::ranges::count(members, part))
      return part;
  return device;
}

} // namespace clfold::layer
