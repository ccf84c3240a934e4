// Writes messages. WireReader.cpp reads them.
#include "clfold/Device/Wire.h"

#include "clfold/Geometry/LaunchPlanJson.h"
#include "clfold/Launch/LaunchKeys.h"
#include "clfold/Support/Json.h"

#include <algorithm>

namespace clfold {
namespace {

/// Points into the request that is being encoded.
using Blobs = std::vector<const Bytes *>;

size_t addBlob(Blobs &blobs, const Bytes &data) {
  blobs.push_back(&data);
  return blobs.size() - 1;
}

Json programKeys(const ProgramSource &program, Blobs &blobs) {
  return {{"source", addBlob(blobs, program.text)}, {"options", program.options}};
}

Json encode(const std::vector<Argument> &arguments, Blobs &blobs) {
  Json list = Json::array();
  for (const Argument &argument : arguments) {
    Json keys = argumentKeys(argument);
    if (argument.kind == Argument::Kind::Local)
      keys["size"] = argument.localBytes;
    if (argument.kind == Argument::Kind::Value || argument.ownsMemory())
      keys["data"] = addBlob(blobs, argument.data);
    list.push_back(std::move(keys));
  }
  return list;
}

Json encode(const QueryRequest &request, Blobs &) {
  return {{"request", "query"}, {"device", request.device}};
}

Json encode(const BuildRequest &request, Blobs &blobs) {
  Json header = programKeys(request.program, blobs);
  header["request"] = "build";
  return header;
}

Json encode(const LaunchRequest &request, Blobs &blobs) {
  Json header = programKeys(request.program, blobs);
  header.update(geometryKeys(request.launch.geometry));
  header.update({{"request", "launch"},
                 {"kernel", request.launch.kernel},
                 {"arguments", encode(request.launch.arguments, blobs)},
                 {"runs", request.runs}});
  if (request.plan)
    header["plan"] = writeLaunchPlan(*request.plan);
  return header;
}

Json encode(const TimeRequest &request, Blobs &blobs) {
  Json contenders = Json::array();
  for (const Contender &contender : request.contenders) {
    Json keys = programKeys(contender.program, blobs);
    keys.update(geometryKeys(contender.geometry));
    keys["local_bytes"] = contender.localBytes;
    if (contender.plan)
      keys["plan"] = writeLaunchPlan(*contender.plan);
    contenders.push_back(std::move(keys));
  }
  return {{"request", "time"},
          {"contenders", contenders},
          {"kernel", request.kernel},
          {"arguments", encode(request.arguments, blobs)},
          {"rounds", request.rounds}};
}

/// For each blob, where it is in `kept`, if it is there. No place is used twice.
std::vector<std::optional<size_t>> findKept(const Blobs &blobs, const KeptBlobs &kept) {
  std::vector<std::optional<size_t>> places;
  for (const Bytes *blob : blobs) {
    std::optional<size_t> place;
    for (size_t index = 0; index < kept.size() && !place && !blob->empty(); ++index)
      if (kept[index] == *blob && std::ranges::count(places, std::optional(index)) == 0)
        place = index;
    places.push_back(place);
  }
  return places;
}

Json encode(const QueryResponse &response) {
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
                       {"sub_buffer_alignment", device.subBufferAlignment},
                       {"images", device.hasImages},
                       {"constant_memory_bytes", device.constantMemoryBytes},
                       {"sub_group_sizes", device.subGroupSizes},
                       {"architecture", device.architecture},
                       {"vector_width", device.vectorWidth},
                       {"extensions", device.extensions},
                       {"features", device.features}});
  return {{"response", "query"},
          {"devices", devices},
          {"selected", response.selected},
          {"machine", response.machine}};
}

Json encode(const BuildResponse &response) {
  Json kernels = Json::array();
  for (const KernelInfo &kernel : response.kernels)
    kernels.push_back({{"name", kernel.name},
                       {"required_size", kernel.requiredSize ? Json(*kernel.requiredSize) : Json()},
                       {"max_work_group_size", kernel.maxWorkGroupSize},
                       {"local_memory_bytes", kernel.localMemoryBytes}});
  return {{"response", "build"}, {"log", response.log}, {"kernels", kernels}};
}

Json encode(const LaunchResponse &response) {
  Json header = geometryKeys(response.geometry);
  header.update({{"response", "launch"},
                 {"nanoseconds", response.nanoseconds},
                 {"wall_clock", response.isWallClock}});
  for (const Bytes &buffer : response.buffers)
    header["blobs"].push_back(buffer.size());
  return header;
}

Json encode(const TimeResponse &response) {
  return {{"response", "time"},
          {"nanoseconds", response.nanoseconds},
          {"wall_clock", response.isWallClock}};
}

Json encode(const ErrorResponse &response) {
  return {{"response", "error"},
          {"message", response.message},
          {"status", response.status},
          {"cause", wireCauses.at(static_cast<size_t>(response.cause))}};
}

} // namespace

uint64_t wireVersionFor(const Request &request) {
  if (const auto *launch = std::get_if<LaunchRequest>(&request))
    return launch->plan || launch->launch.geometry.isRagged() ? 3 : 2;
  const auto *time = std::get_if<TimeRequest>(&request);
  return time && std::ranges::any_of(time->contenders,
                                     [](const Contender &contender) {
                                       return contender.plan || contender.geometry.isRagged();
                                     })
             ? 3
             : 2;
}

Bytes encodeRequest(const Request &request, KeptBlobs *kept) {
  Blobs blobs;
  Json header = std::visit([&](const auto &kind) { return encode(kind, blobs); }, request);
  header["version"] = wireVersionFor(request);
  bool keeps = kept && header.contains("arguments");
  std::vector<std::optional<size_t>> places(blobs.size());
  if (keeps) {
    header["keep"] = true;
    places = findKept(blobs, *kept);
  }
  for (size_t index = 0; index < blobs.size(); ++index) {
    std::optional<size_t> place = places[index];
    header["blobs"].push_back(place ? Json{{"kept", *place}} : Json(blobs[index]->size()));
  }

  Bytes frame = dumpExactly(header) + '\n';
  KeptBlobs next;
  for (size_t index = 0; index < blobs.size(); ++index) {
    std::optional<size_t> place = places[index];
    if (!place)
      frame += *blobs[index];
    if (keeps)
      next.push_back(place ? std::move((*kept)[*place]) : Bytes(*blobs[index]));
  }
  if (keeps)
    *kept = std::move(next);
  return frame;
}

Bytes encodeResponse(const Response &response, uint64_t version) {
  Json header = std::visit([](const auto &kind) { return encode(kind); }, response);
  header["version"] = version;
  if (version == 1)
    for (const char *newer : {"cause", "wall_clock"})
      header.erase(newer);
  // A build log quotes the user's source, which need not be UTF-8.
  Bytes frame = header.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
  if (const auto *launch = std::get_if<LaunchResponse>(&response))
    for (const Bytes &buffer : launch->buffers)
      frame += buffer;
  return frame;
}

} // namespace clfold
