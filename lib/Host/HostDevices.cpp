#include "HostDevices.h"

#include "HostEnqueue.h"
#include "clfold/Frontend/Encoding.h"

#include "llvm/ADT/STLExtras.h"

namespace clfold {
namespace {

constexpr llvm::StringRef searchForm = R"(/* Some drivers pad their names with spaces. */
static inline int @_clfold_is(const char *told, const char *name) {
  size_t length = strlen(name);
  told += strspn(told, " \t\r\n");
  return strncmp(told, name, length) == 0 && !told[length + strspn(told + length, " \t\r\n")];
}

/* The number of a device that the program was tuned for, or 0. */
static inline int @_clfold_device(cl_device_id device) {
  char name[1024] = "", platform[1024] = "";
  size_t most = 0;
  cl_platform_id id;
  if (clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name - 1, name, NULL) != CL_SUCCESS ||
      clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof most, &most, NULL) != CL_SUCCESS ||
      clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof id, &id, NULL) != CL_SUCCESS ||
      clGetPlatformInfo(id, CL_PLATFORM_NAME, sizeof platform - 1, platform, NULL) != CL_SUCCESS)
    return 0;
$  return 0;
}

)";

} // namespace

std::vector<HostDevice> devicesOf(const std::vector<HostVariant> &variants) {
  std::vector<HostDevice> devices;
  for (const HostVariant &variant : variants)
    if (variant.device && !llvm::is_contained(devices, *variant.device))
      devices.push_back(*variant.device);
  std::ranges::sort(devices, {}, [](const HostDevice &device) {
    return std::tuple(device.name.empty(), device.platform.empty(), device.name, device.platform,
                      device.groupItems);
  });
  return devices;
}

std::string defineDeviceSearch(const std::vector<HostDevice> &devices, const std::string &symbol) {
  std::string tests;
  for (auto [index, device] : llvm::enumerate(devices)) {
    std::string test = device.name.empty()
                           ? "most == " + std::to_string(device.groupItems)
                           : fillForm("@_clfold_is(name, $)", symbol, {stringLiteral(device.name)});
    if (!device.platform.empty())
      test +=
          fillForm(" &&\n      @_clfold_is(platform, $)", symbol, {stringLiteral(device.platform)});
    tests += fillForm("  if ($)\n    return $;\n", symbol, {test, std::to_string(index + 1)});
  }
  return fillForm(searchForm, symbol, {tests});
}

size_t deviceNumberOf(const HostVariant &variant, const std::vector<HostDevice> &devices) {
  return variant.device ? llvm::find(devices, *variant.device) - devices.begin() + 1 : 0;
}

} // namespace clfold
