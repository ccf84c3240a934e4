// Writes responses. WireReader.cpp reads the requests.
#include "clfold/Device/Wire.h"

#include <nlohmann/json.hpp>

namespace clfold {
namespace {

using Json = nlohmann::json;

Bytes encodeFrame(Json header, const std::vector<Bytes> &blobs = {}) {
  header["version"] = wireVersion;
  for (const Bytes &blob : blobs)
    header["blobs"].push_back(blob.size());
  // A build log quotes the user's source, which need not be UTF-8.
  Bytes frame = header.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
  for (const Bytes &blob : blobs)
    frame += blob;
  return frame;
}

Bytes encode(const QueryResponse &response) {
  Json devices = Json::array();
  for (const DeviceInfo &device : response.devices)
    devices.push_back({{"name", device.name},
                       {"type", device.type},
                       {"platform", device.platform},
                       {"platform_version", device.platformVersion},
                       {"device_version", device.version},
                       {"language_version", device.languageVersion},
                       {"driver_version", device.driverVersion},
                       {"max_work_group_size", device.maxWorkGroupSize},
                       {"max_work_item_sizes", device.maxWorkItemSizes},
                       {"local_memory_bytes", device.localMemoryBytes},
                       {"max_buffer_bytes", device.maxBufferBytes},
                       {"compute_units", device.computeUnits},
                       {"address_bits", device.addressBits},
                       {"images", device.hasImages},
                       {"extensions", device.extensions},
                       {"features", device.features}});
  return encodeFrame(
      {{"response", "query"}, {"devices", devices}, {"selected", response.selected}});
}

Bytes encode(const BuildResponse &response) {
  Json kernels = Json::array();
  for (const KernelInfo &kernel : response.kernels)
    kernels.push_back({{"name", kernel.name},
                       {"required_size", kernel.requiredSize ? Json(*kernel.requiredSize) : Json()},
                       {"max_work_group_size", kernel.maxWorkGroupSize},
                       {"local_memory_bytes", kernel.localMemoryBytes}});
  return encodeFrame({{"response", "build"}, {"log", response.log}, {"kernels", kernels}});
}

Bytes encode(const LaunchResponse &response) {
  return encodeFrame({{"response", "launch"},
                      {"global_size", response.geometry.globalSize},
                      {"local_size", response.geometry.localSize},
                      {"nanoseconds", response.nanoseconds}},
                     response.buffers);
}

Bytes encode(const TimeResponse &response) {
  return encodeFrame({{"response", "time"}, {"nanoseconds", response.nanoseconds}});
}

Bytes encode(const ErrorResponse &response) {
  return encodeFrame(
      {{"response", "error"}, {"message", response.message}, {"status", response.status}});
}

} // namespace

Bytes encodeResponse(const Response &response) {
  return std::visit([](const auto &alternative) { return encode(alternative); }, response);
}

} // namespace clfold
