#include "Builds.h"

#include "Cache.h"
#include "Callbacks.h"
#include "clfold/Target/Drivers.h"

#include <algorithm>
#include <future>

namespace clfold::layer {
namespace {

cl_int buildFor(cl_program program, const std::vector<cl_device_id> &devices,
                const std::string &options) {
  auto build = [&] {
    return next.clBuildProgram(program, devices.size(), devices.data(), options.c_str(), nullptr,
                               nullptr);
  };
  // After a build on a callback's own thread, Intel's CPU runtime drops that thread's next launch.
  return isInCallback() ? std::async(std::launch::async, build).get() : build();
}

std::string platformTextOf(cl_device_id device, cl_platform_info name) {
  return textOf(next.clGetPlatformInfo,
                valueOf<cl_platform_id>(next.clGetDeviceInfo, device, CL_DEVICE_PLATFORM), name);
}

/// Null unless the cache has a whole binary for each key, and the driver takes them all.
Owned<cl_program> loadBinaries(cl_context context, const std::vector<cl_device_id> &devices,
                               const std::vector<std::string> &keys, const std::string &options) {
  std::vector<std::string> binaries;
  std::vector<size_t> sizes;
  std::vector<const unsigned char *> starts;
  binaries.reserve(keys.size());
  for (const std::string &key : keys) {
    const std::string &binary =
        binaries.emplace_back(readCache(key).value_or(Record()).text("binary"));
    if (binary.empty())
      return nullptr;
    sizes.push_back(binary.size());
    starts.push_back(reinterpret_cast<const unsigned char *>(binary.data()));
  }
  Owned<cl_program> program(next.clCreateProgramWithBinary(
      context, devices.size(), devices.data(), sizes.data(), starts.data(), nullptr, nullptr));
  if (program && buildFor(program.get(), devices, options) != CL_SUCCESS)
    program.reset();
  return program;
}

/// Through these, drivers add options of the user's to every build.
constexpr std::array optionVariables{"AMD_OCL_BUILD_OPTIONS",      "AMD_OCL_BUILD_OPTIONS_APPEND",
                                     "AMD_OCL_LINK_OPTIONS",       "AMD_OCL_LINK_OPTIONS_APPEND",
                                     "CLOVER_EXTRA_BUILD_OPTIONS", "CLOVER_EXTRA_COMPILE_OPTIONS",
                                     "CLOVER_EXTRA_LINK_OPTIONS",  "CLVK_CLSPV_OPTIONS",
                                     "OCLGRIND_BUILD_OPTIONS",     "POCL_EXTRA_BUILD_FLAGS"};

void saveBinaries(cl_program program, const std::vector<cl_device_id> &devices,
                  const std::vector<std::string> &keys) {
  auto all = listOf<cl_device_id>(next.clGetProgramInfo, program, CL_PROGRAM_DEVICES);
  auto sizes = listOf<size_t>(next.clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
  // PoCL lists only the devices that it has built for, and others all those of the context.
  if (sizes.size() != all.size() || std::ranges::all_of(sizes, std::logical_not()))
    return;
  std::vector<std::string> binaries;
  std::vector<char *> starts;
  binaries.reserve(sizes.size());
  starts.reserve(sizes.size());
  for (size_t size : sizes)
    starts.push_back(binaries.emplace_back(size, '\0').data());
  if (next.clGetProgramInfo(program, CL_PROGRAM_BINARIES, starts.size() * sizeof(char *),
                            static_cast<void *>(starts.data()), nullptr) != CL_SUCCESS)
    return;
  for (size_t at = 0; at < all.size(); ++at)
    if (auto device = std::ranges::find(devices, all[at]); device != devices.end() && sizes[at])
      writeCache(keys[device - devices.begin()], Record().add("binary", std::move(binaries[at])));
}

} // namespace

bool compilesAllForBinary(cl_device_id device) {
  return isPocl({.platform = platformTextOf(device, CL_PLATFORM_NAME),
                 .platformVersion = platformTextOf(device, CL_PLATFORM_VERSION)});
}

Owned<cl_program> buildProgram(cl_context context, const std::vector<cl_device_id> &devices,
                               const std::string &text, const std::string &options,
                               std::string &log) {
  const char *start = text.c_str();
  cl_int status = CL_SUCCESS;
  Owned<cl_program> program(next.clCreateProgramWithSource(context, 1, &start, nullptr, &status));
  if (program)
    status = buildFor(program.get(), devices, options);
  if (program && status == CL_SUCCESS)
    return program;
  log.clear();
  for (cl_device_id device : devices)
    if (program)
      log += textOf(next.clGetProgramBuildInfo, program.get(), device, CL_PROGRAM_BUILD_LOG) + "\n";
  size_t error = log.find("error");
  log = error == std::string::npos ? "error " + std::to_string(status)
                                   : log.substr(error, log.find('\n', error) - error);
  return nullptr;
}

Owned<cl_program> loadOrBuildProgram(cl_context context, const std::vector<cl_device_id> &devices,
                                     const std::string &text, const std::string &options,
                                     std::string &log) {
  if (!hasCache())
    return buildProgram(context, devices, text, options, log);
  std::vector<std::string> keys;
  keys.reserve(devices.size());
  for (cl_device_id device : devices)
    keys.push_back(keyOfBuild("binary", device, text, options));
  if (Owned<cl_program> loaded = loadBinaries(context, devices, keys, options))
    return loaded;
  Owned<cl_program> built = buildProgram(context, devices, text, options, log);
  if (built && (!compilesAllForBinary(devices.front()) ||
                valueOf<size_t>(next.clGetProgramInfo, built.get(), CL_PROGRAM_NUM_KERNELS) == 1))
    saveBinaries(built.get(), devices, keys);
  return built;
}

std::string keyOfBuild(std::string_view purpose, cl_device_id device, const std::string &text,
                       const std::string &options) {
  Record key;
  key.add(std::string(purpose), text).add("options", options);
  for (cl_platform_info name : {CL_PLATFORM_NAME, CL_PLATFORM_VERSION})
    key.add("platform", platformTextOf(device, name));
  for (cl_device_info name : {CL_DEVICE_VENDOR, CL_DEVICE_NAME, CL_DEVICE_VERSION,
                              CL_DRIVER_VERSION, CL_DEVICE_EXTENSIONS})
    key.add("device", textOf(next.clGetDeviceInfo, device, name));
  for (const char *name : optionVariables)
    if (const char *value = std::getenv(name))
      key.add(name, value);
  // A compiler may plan its registers for the largest group.
  auto items = valueOf<size_t>(next.clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_GROUP_SIZE);
  auto bits = valueOf<cl_uint>(next.clGetDeviceInfo, device, CL_DEVICE_ADDRESS_BITS);
  return key.add("items", std::to_string(items)).add("bits", std::to_string(bits)).encode();
}

} // namespace clfold::layer
