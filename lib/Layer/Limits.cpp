// Many libraries compare with the limits themselves and never try the launch, so the limits are
// reported as high as folding can make them.
#include "Folds.h"
#include "Settings.h"

#include <cstring>

namespace clfold::layer {
namespace {

size_t advertised(size_t real) {
  return std::max(std::min<uint64_t>(real, settings().groupLimit), settings().advertisedForDevices);
}

/// The caller's memory need not be aligned.
template <class Change> void changeSizes(void *value, size_t bytes, Change change) {
  for (size_t at = 0; at + sizeof(size_t) <= bytes; at += sizeof(size_t)) {
    size_t size = 0;
    std::memcpy(&size, static_cast<char *>(value) + at, sizeof size);
    size = change(size);
    std::memcpy(static_cast<char *>(value) + at, &size, sizeof size);
  }
}

cl_int CL_API_CALL getDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void *value,
                                 size_t *sizeOut) noexcept {
  if (!value || (name != CL_DEVICE_MAX_WORK_GROUP_SIZE && name != CL_DEVICE_MAX_WORK_ITEM_SIZES))
    return next.clGetDeviceInfo(device, name, size, value, sizeOut);
  size_t own = 0;
  size_t *written = sizeOut ? sizeOut : &own;
  cl_int status = next.clGetDeviceInfo(device, name, size, value, written);
  if (status == CL_SUCCESS)
    changeSizes(value, std::min(size, *written), advertised);
  return status;
}

size_t kernelLimit(cl_kernel kernel, cl_device_id device, size_t real) {
  size_t limit = std::min<uint64_t>(real, settings().groupLimit);
  std::shared_ptr<KernelState> state = kernels().find(kernel);
  if (!state || !settings().advertisedForKernels)
    return limit;
  if (!device) {
    auto program = valueOf<cl_program>(next.clGetKernelInfo, kernel, CL_KERNEL_PROGRAM);
    std::vector<cl_device_id> devices =
        listOf<cl_device_id>(next.clGetProgramInfo, program, CL_PROGRAM_DEVICES);
    device = devices.empty() ? nullptr : devices.front();
  }
  size_t offered = std::max(settings().advertisedForKernels,
                            requiredSizeOf(kernel, device).value_or(Size()).items());
  return offered > limit &&
                 Original(kernel, *state->program, device).survey().text("refusal").empty()
             ? offered
             : limit;
}

cl_int CL_API_CALL getKernelGroupInfo(cl_kernel kernel, cl_device_id device,
                                      cl_kernel_work_group_info name, size_t size, void *value,
                                      size_t *sizeOut) noexcept {
  cl_int status = next.clGetKernelWorkGroupInfo(kernel, device, name, size, value, sizeOut);
  if (status == CL_SUCCESS && value && name == CL_KERNEL_WORK_GROUP_SIZE)
    changeSizes(value, sizeof(size_t),
                [&](size_t real) { return kernelLimit(kernel, device, real); });
  return status;
}

} // namespace

void interceptLimits(cl_icd_dispatch &table) {
  table.clGetDeviceInfo = getDeviceInfo;
  table.clGetKernelWorkGroupInfo = getKernelGroupInfo;
}

} // namespace clfold::layer
