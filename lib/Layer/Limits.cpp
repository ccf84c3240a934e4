// Many libraries compare with the limits themselves and never try the launch, so the limits are
// reported as high as folding can make them. Others take their sizes from the limits, so those that
// one process is shown agree with each other, and never change.
#include "Folds.h"
#include "LocalMemory.h"
#include "Settings.h"

#include <cstring>

namespace clfold::layer {
namespace {

/// Nearly every fixed size is within the first, and every desktop GPU allows the second.
constexpr uint64_t generousItems = 1024;
constexpr uint64_t modestItems = 256;

std::atomic<uint64_t> defaultItems = 0;
std::atomic<bool> isAnyLimitRaised = false;

/// What every limit is raised to. A program that asks the device first may be about to check a
/// fixed size. One that asks a kernel first is choosing a size, and more would only mean more
/// folding.
uint64_t settleItems(uint64_t ifFirst) {
  if (settings().advertised)
    return *settings().advertised;
  uint64_t settled = 0;
  return defaultItems.compare_exchange_strong(settled, ifFirst) ? ifFirst : settled;
}

uint64_t raised(uint64_t real, uint64_t least) {
  if (least > real && !isAnyLimitRaised.exchange(true))
    tell(Event::Raised, "");
  return std::max(real, least);
}

uint64_t groupLimitOf(cl_device_id device) {
  return std::min<uint64_t>(settings().groupLimit, valueOf<size_t>(next.clGetDeviceInfo, device,
                                                                   CL_DEVICE_MAX_WORK_GROUP_SIZE));
}

/// A program that has been shown larger groups may size its local memory by them, so it is shown as
/// much for each item as it would have had. The excess spills.
uint64_t shownLocalBytes(cl_device_id device) {
  constexpr uint64_t mostOnChip = 64 << 10;
  constexpr uint64_t leastAllocation = 128 << 20; // That OpenCL requires of a device.
  static const uint64_t shownItems = defaultItems;
  uint64_t bytes = localLimitOf(device);
  uint64_t items = groupLimitOf(device);
  bool isUsersFigure = settings().localLimit != UINT64_MAX && settings().profile.empty();
  // Libraries fill what they are shown, and on an ordinary GPU spilling is slow.
  bool isOrdinaryGpu = items >= modestItems && bytes <= mostOnChip;
  if (!items || items >= shownItems || isUsersFigure || isOrdinaryGpu || bytes >= leastAllocation)
    return bytes;
  return std::min(bytes * ((shownItems + items - 1) / items), leastAllocation);
}

/// The caller's memory need not be aligned.
template <class Number> void change(void *value, size_t bytes, auto replacementOf) {
  for (size_t at = 0; at + sizeof(Number) <= bytes; at += sizeof(Number)) {
    Number number = 0;
    std::memcpy(&number, static_cast<char *>(value) + at, sizeof number);
    number = replacementOf(number);
    std::memcpy(static_cast<char *>(value) + at, &number, sizeof number);
  }
}

cl_int CL_API_CALL getDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void *value,
                                 size_t *sizeOut) noexcept {
  size_t own = 0;
  size_t *written = sizeOut ? sizeOut : &own;
  cl_int status = next.clGetDeviceInfo(device, name, size, value, written);
  if (status != CL_SUCCESS || !value)
    return status;
  size_t bytes = std::min(size, *written);
  if (name == CL_DEVICE_LOCAL_MEM_SIZE)
    change<cl_ulong>(value, bytes, [&](cl_ulong real) {
      return real ? raised(localLimitOf(device), shownLocalBytes(device)) : real;
    });
  if (name != CL_DEVICE_MAX_WORK_GROUP_SIZE && name != CL_DEVICE_MAX_WORK_ITEM_SIZES)
    return status;
  if (static std::atomic<bool> hasTold = false; defaultItems == modestItems && !hasTold &&
                                                groupLimitOf(device) < generousItems &&
                                                !hasTold.exchange(true))
    tell(Event::Modest, "");
  change<size_t>(value, bytes, [&, d = 0U](uint64_t real) mutable {
    if (name == CL_DEVICE_MAX_WORK_ITEM_SIZES && settings().extentLimit && d < dimensionCount)
      real = std::min(real, (*settings().extentLimit)[d++]);
    return raised(std::min(real, settings().groupLimit), settleItems(generousItems));
  });
  return status;
}

/// Empty if a launch of any size can be served.
std::string obstacleIn(const Record &survey) {
  if (!survey.text("is blind").empty())
    return "";
  return survey.text("refusal").empty() ? survey.text("fold's refusal") : survey.text("refusal");
}

/// The program may give up without a launch, so no later message would tell why.
void warnOfDisagreement(const std::string &kernel, uint64_t limit, const std::string &reason) {
  static std::atomic<bool> hasWarned = false;
  if (!hasWarned.exchange(true))
    tell(Event::Warning,
         "'" + kernel + "' allows only " + std::to_string(limit) +
             " items, fewer than the device is shown with: " + reason +
             "; if the program fails for that, use --advertise device (CLFOLD_ADVERTISE=device)");
}

size_t kernelLimit(cl_kernel kernel, cl_device_id device, size_t real) {
  size_t limit = std::min<uint64_t>(real, settings().groupLimit);
  std::shared_ptr<KernelState> state = kernels().find(kernel);
  if (!state || settings().advertised == 0)
    return limit;
  std::optional<Size> size = requiredSizeOf(kernel, device);
  uint64_t required = size ? size->items() : 0;
  uint64_t offered = settleItems(required > modestItems ? generousItems : modestItems);
  bool isDeviceRaised = groupLimitOf(device) < offered;
  // A program that works with the device's true limit also copes with a kernel's lower one.
  if (!settings().advertised && !isDeviceRaised)
    offered = modestItems;
  offered = std::max(offered, required);
  if (offered <= limit)
    return limit;
  // No other size can be launched. Some drivers answer with it, and programs launch with that.
  if (required && required <= limit)
    return required == limit && !settings().advertised ? limit : offered;
  Original original(kernel, *state->program, device);
  std::string obstacle = obstacleIn(original.survey());
  if (obstacle.empty())
    return raised(limit, offered);
  if (isDeviceRaised && isAnyLimitRaised)
    warnOfDisagreement(original.name, limit, obstacle);
  return limit;
}

/// A kernel that will be spilled takes no more than the device is shown with.
cl_ulong kernelLocalBytes(cl_kernel kernel, cl_device_id device, cl_ulong real) {
  std::shared_ptr<KernelState> state = kernels().find(kernel);
  uint64_t limit = localLimitOf(device);
  if (state && state->isHollow)
    real = localBytesOf(kernel, *state, device);
  if (!state || (real <= limit && !state->isIncomplete))
    return real;
  uint64_t bytes = localBytesOf(kernel, *state, device);
  uint64_t shown = shownLocalBytes(device);
  if (settings().advertised == 0 || (shown > limit && bytes <= shown))
    return bytes;
  return Original(kernel, *state->program, device).survey().text("refusal").empty() ? shown : bytes;
}

cl_int CL_API_CALL getKernelGroupInfo(cl_kernel kernel, cl_device_id device,
                                      cl_kernel_work_group_info name, size_t size, void *value,
                                      size_t *sizeOut) noexcept {
  cl_int status = next.clGetKernelWorkGroupInfo(kernel, device, name, size, value, sizeOut);
  if (status == CL_SUCCESS && value && name == CL_KERNEL_WORK_GROUP_SIZE)
    change<size_t>(value, sizeof(size_t), [&](size_t real) {
      return kernelLimit(kernel, deviceFor(kernel, device), real);
    });
  if (status == CL_SUCCESS && value && name == CL_KERNEL_COMPILE_WORK_GROUP_SIZE)
    if (std::optional<Size> required = requiredSizeOf(kernel, device))
      change<size_t>(value, dimensionCount * sizeof(size_t),
                     [&, d = 0U](size_t) mutable { return (*required)[d++]; });
  if (status == CL_SUCCESS && value && name == CL_KERNEL_LOCAL_MEM_SIZE)
    change<cl_ulong>(value, sizeof(cl_ulong), [&](cl_ulong real) {
      return kernelLocalBytes(kernel, deviceFor(kernel, device), real);
    });
  return status;
}

} // namespace

void interceptLimits(cl_icd_dispatch &table) {
  table.clGetDeviceInfo = getDeviceInfo;
  table.clGetKernelWorkGroupInfo = getKernelGroupInfo;
}

} // namespace clfold::layer
