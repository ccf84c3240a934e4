#include "clfold/Target/Selection.h"

#include "clfold/Support/Error.h"
#include "clfold/Target/Drivers.h"

#include <cctype>

namespace clfold {
namespace {

std::string lowercase(std::string text) {
  for (char &c : text)
    c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

bool matches(const DeviceInfo &device, size_t index, const std::string &selector) {
  if (selector.empty())
    return true;
  if (selector.find_first_not_of("0123456789") == std::string::npos)
    return selector == std::to_string(index);
  if (selector == "gpu" || selector == "cpu" || selector == "accelerator")
    return selector == device.type;
  if (selector == "pocl")
    return isPocl(device);
  return lowercase(device.name + '\n' + device.platform).find(selector) != std::string::npos;
}

int preference(const DeviceInfo &device) { return device.type == "gpu" ? 2 : isPocl(device); }

} // namespace

size_t selectDevice(const std::vector<DeviceInfo> &devices, std::string_view selector) {
  if (devices.empty())
    throw LaunchError("no OpenCL device was found; install a driver, such as pocl-opencl-icd");
  std::string wanted = lowercase(std::string(selector));
  std::optional<size_t> best;
  for (size_t index = 0; index < devices.size(); ++index)
    if (matches(devices[index], index, wanted) &&
        (!best || preference(devices[index]) > preference(devices[*best])))
      best = index;
  if (best)
    return *best;
  std::string message = "no device matches '" + std::string(selector) + "'; the devices are:";
  for (size_t index = 0; index < devices.size(); ++index)
    message += "\n  " + std::to_string(index) + ": " + devices[index].name + " (" +
               devices[index].platform + ")";
  throw LaunchError(message);
}

} // namespace clfold
