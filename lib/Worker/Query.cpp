#include "Query.h"

#include "clfold/Target/GpuTarget.h"

#include <CL/cl_ext.h>

#include <algorithm>

namespace clfold {
namespace {

/// Oclgrind claims every type at once. CPU comes first, so that it never passes for a GPU.
std::string typeName(cl_device_type type) {
  if (type & CL_DEVICE_TYPE_CPU)
    return "cpu";
  if (type & CL_DEVICE_TYPE_GPU)
    return "gpu";
  return type & CL_DEVICE_TYPE_ACCELERATOR ? "accelerator" : "other";
}

/// Not every driver answers these, and each vendor through an extension of its own.
void addHardwareFacts(cl_device_id device, DeviceInfo &info) {
  auto has = [&](const char *extension) { return std::ranges::count(info.extensions, extension); };
  auto number = [&](cl_device_info key) {
    cl_uint value = 0;
    return clGetDeviceInfo(device, key, sizeof value, &value, nullptr) == CL_SUCCESS ? value : 0;
  };
  info.vectorWidth = number(CL_DEVICE_NATIVE_VECTOR_WIDTH_INT);
  info.architecture = amdProcessorIn(info.name);
  cl_uint width = 0;
  if (has("cl_nv_device_attribute_query")) {
    width = number(CL_DEVICE_WARP_SIZE_NV);
    info.architecture = nvidiaProcessor(number(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV),
                                        number(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV));
  } else if (has("cl_amd_device_attribute_query") && info.type == "gpu") {
    width = number(CL_DEVICE_WAVEFRONT_WIDTH_AMD);
  }
  if (width)
    info.subGroupSizes = {width};
  size_t bytes = 0;
  if (has("cl_intel_required_subgroup_size") &&
      clGetDeviceInfo(device, CL_DEVICE_SUB_GROUP_SIZES_INTEL, 0, nullptr, &bytes) == CL_SUCCESS) {
    auto sizes = queryArray<size_t>(clGetDeviceInfo, device, CL_DEVICE_SUB_GROUP_SIZES_INTEL);
    info.subGroupSizes.assign(sizes.begin(), sizes.end());
  }
}

} // namespace

std::vector<cl_device_id> findDevices() {
  cl_uint count = 0;
  if (clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS || count == 0)
    return {};
  std::vector<cl_platform_id> platforms(count);
  check(clGetPlatformIDs(count, platforms.data(), nullptr), "listing the platforms");
  std::vector<cl_device_id> devices;
  for (cl_platform_id platform : platforms) {
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS || !count)
      continue;
    size_t start = devices.size();
    devices.resize(start + count);
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, &devices[start], nullptr),
          "listing the devices");
  }
  return devices;
}

DeviceInfo describeDevice(cl_device_id device) {
  auto text = [&](cl_device_info key) { return queryString(clGetDeviceInfo, device, key); };
  cl_platform_id platform = nullptr;
  check(clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id),
                        static_cast<void *>(&platform), nullptr),
        "finding the device's platform");
  auto itemSizes = queryArray<size_t>(clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_ITEM_SIZES);

  DeviceInfo info;
  info.name = text(CL_DEVICE_NAME);
  info.type = typeName(queryValue<cl_device_type>(clGetDeviceInfo, device, CL_DEVICE_TYPE));
  info.platform = queryString(clGetPlatformInfo, platform, CL_PLATFORM_NAME);
  info.platformVersion = queryString(clGetPlatformInfo, platform, CL_PLATFORM_VERSION);
  info.version = text(CL_DEVICE_VERSION);
  info.languageVersion =
      implements(info, "1.1") ? text(CL_DEVICE_OPENCL_C_VERSION) : "OpenCL C 1.0";
  info.driverVersion = text(CL_DRIVER_VERSION);
  info.maxWorkGroupSize =
      queryValue<size_t>(clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_GROUP_SIZE);
  info.maxWorkItemSizes.assign(itemSizes.begin(), itemSizes.end());
  info.localMemoryBytes = queryValue<cl_ulong>(clGetDeviceInfo, device, CL_DEVICE_LOCAL_MEM_SIZE);
  info.maxBufferBytes = queryValue<cl_ulong>(clGetDeviceInfo, device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  info.computeUnits = queryValue<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS);
  info.addressBits = queryValue<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_ADDRESS_BITS);
  if (implements(info, "1.1"))
    info.subBufferAlignment =
        queryValue<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
  info.hasImages = queryValue<cl_bool>(clGetDeviceInfo, device, CL_DEVICE_IMAGE_SUPPORT);
  info.extensions = splitNames(text(CL_DEVICE_EXTENSIONS), ' ');
  if (implements(info, "3.0"))
    for (const cl_name_version &feature :
         queryArray<cl_name_version>(clGetDeviceInfo, device, CL_DEVICE_OPENCL_C_FEATURES))
      info.features.emplace_back(feature.name);
  info.constantMemoryBytes =
      queryValue<cl_ulong>(clGetDeviceInfo, device, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
  addHardwareFacts(device, info);
  return info;
}

bool implements(const DeviceInfo &device, const std::string &version) {
  return device.version >= "OpenCL " + version;
}

} // namespace clfold
