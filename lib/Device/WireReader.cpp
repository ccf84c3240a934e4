// Reads messages. WireWriter.cpp writes them.
#include "clfold/Device/Wire.h"
#include "clfold/Geometry/LaunchPlanJson.h"
#include "clfold/Launch/LaunchKeys.h"

#include <algorithm>
#include <istream>
#include <utility>

namespace clfold {
namespace {

/// Grows as data arrive, so that a wrong size ends in a message and not in a huge allocation.
Bytes readBlob(std::istream &input, const JsonValue &sizeValue) {
  constexpr uint64_t blockBytes = uint64_t{1} << 20;
  uint64_t size = sizeValue.unsignedInteger(0, maxArgumentBytes);
  Bytes blob;
  while (blob.size() < size) {
    size_t start = blob.size();
    blob.resize(std::min(size, start + blockBytes));
    if (!input.read(blob.data() + start, static_cast<std::streamsize>(blob.size() - start)))
      sizeValue.fail("the input ends inside this blob");
  }
  return blob;
}

Bytes blobAt(const Frame &frame, const JsonValue &index) {
  if (index.unsignedInteger() >= frame.blobs.size())
    index.fail("the message has no blob " + std::to_string(index.unsignedInteger()));
  return frame.blobs[index.unsignedInteger()];
}

Bytes takeKept(KeptBlobs *kept, const JsonValue &reference) {
  reference.allowKeys({"kept"});
  uint64_t index = reference.at("kept").unsignedInteger();
  if (!kept || index >= kept->size() || (*kept)[index].empty())
    reference.fail("no such blob was kept");
  return std::exchange((*kept)[index], {});
}

std::vector<uint64_t> numbers(const JsonValue &array, uint64_t least = 0) {
  std::vector<uint64_t> result;
  for (const JsonValue &element : array.elements())
    result.push_back(element.unsignedInteger(least));
  return result;
}

std::vector<std::string> strings(const JsonValue &array) {
  std::vector<std::string> result;
  for (const JsonValue &element : array.elements())
    result.push_back(element.string());
  return result;
}

std::string optionalString(const JsonValue &object, const std::string &key) {
  std::optional<JsonValue> value = object.find(key);
  return value ? value->string() : "";
}

bool optionalFlag(const JsonValue &object, const std::string &key) {
  std::optional<JsonValue> value = object.find(key);
  return value && value->boolean();
}

ProgramSource decodeProgram(const Frame &frame, const JsonValue &object) {
  return {blobAt(frame, object.at("source")), optionalString(object, "options")};
}

Geometry decodeGeometry(const Frame &frame, const JsonValue &object) {
  return readGeometry(object, /*mayBeRagged=*/frame.version >= 3);
}

std::optional<LaunchPlan> decodePlan(const Frame &frame, const JsonValue &object) {
  std::optional<JsonValue> plan = object.find("plan");
  if (plan && frame.version < 3)
    plan->fail("a plan needs version 3");
  return plan ? std::optional(readLaunchPlan(*plan)) : std::nullopt;
}

Argument decodeArgument(const Frame &frame, const JsonValue &object) {
  using Kind = Argument::Kind;
  Argument argument;
  argument.name = optionalString(object, "name");
  argument.kind = readKind(object, frame.version);
  switch (argument.kind) {
  case Kind::Value: object.allowKeys({"name", "kind", "data"}); break;
  case Kind::Buffer:
    object.allowKeys({"name", "kind", "data", "offset", "size"});
    argument.window = readWindow(object);
    break;
  case Kind::Local:
    object.allowKeys({"name", "kind", "size"});
    argument.localBytes = object.at("size").unsignedInteger(1, maxArgumentBytes);
    break;
  case Kind::Image:
    object.allowKeys({"name", "kind", "data", "type", "size", "channel_order", "channel_type"});
    argument.image = readImage(object);
    break;
  case Kind::Sampler:
    object.allowKeys({"name", "kind", "normalized", "addressing", "filter"});
    argument.sampler = readSampler(object);
    break;
  case Kind::Null: object.allowKeys({"name", "kind"}); break;
  case Kind::Alias:
    object.allowKeys({"name", "kind", "target", "offset", "size"});
    argument.target = object.at("target").unsignedInteger();
    argument.window = readWindow(object);
    break;
  }
  if (argument.kind == Kind::Value || argument.ownsMemory())
    argument.data = blobAt(frame, object.at("data"));
  return argument;
}

std::vector<Argument> decodeArguments(const Frame &frame) {
  std::vector<Argument> arguments;
  for (const JsonValue &object : frame.header.at("arguments").elements())
    arguments.push_back(decodeArgument(frame, object));
  frame.header.locating([&] { checkArguments(arguments); });
  return arguments;
}

LaunchRequest decodeLaunch(const Frame &frame) {
  const JsonValue &header = frame.header;
  header.allowKeys({"version", "blobs", "keep", "request", "source", "options", "kernel",
                    "global_size", "local_size", "global_offset", "arguments", "runs", "plan"});
  LaunchRequest request{
      decodeProgram(frame, header),
      {header.at("kernel").string(), decodeGeometry(frame, header), decodeArguments(frame)}};
  request.plan = decodePlan(frame, header);
  if (std::optional<JsonValue> runs = header.find("runs"))
    request.runs = runs->unsignedInteger(1, maxRuns);
  return request;
}

TimeRequest decodeTime(const Frame &frame) {
  const JsonValue &header = frame.header;
  header.allowKeys(
      {"version", "blobs", "keep", "request", "contenders", "kernel", "arguments", "rounds"});
  TimeRequest request{{},
                      header.at("kernel").string(),
                      decodeArguments(frame),
                      header.at("rounds").unsignedInteger(1, maxRuns)};
  for (const JsonValue &object : header.at("contenders").elements()) {
    object.allowKeys(
        {"source", "options", "global_size", "local_size", "global_offset", "local_bytes", "plan"});
    std::optional<JsonValue> localBytes = object.find("local_bytes");
    request.contenders.push_back({decodeProgram(frame, object), decodeGeometry(frame, object),
                                  localBytes ? numbers(*localBytes, 1) : std::vector<uint64_t>(),
                                  decodePlan(frame, object)});
  }
  return request;
}

DeviceInfo decodeDevice(const JsonValue &object) {
  DeviceInfo device;
  device.name = object.at("name").string();
  device.type = object.at("type").string();
  device.platform = object.at("platform").string();
  device.platformVersion = object.at("platform_version").string();
  device.version = object.at("device_version").string();
  device.languageVersion = object.at("language_version").string();
  device.driverVersion = object.at("driver_version").string();
  device.maxWorkGroupSize = object.at("max_work_group_size").unsignedInteger();
  device.maxWorkItemSizes = numbers(object.at("max_work_item_sizes"));
  device.localMemoryBytes = object.at("local_memory_bytes").unsignedInteger();
  device.maxBufferBytes = object.at("max_buffer_bytes").unsignedInteger();
  device.computeUnits = object.at("compute_units").unsignedInteger();
  device.addressBits = object.at("address_bits").unsignedInteger();
  device.subBufferAlignment = object.at("sub_buffer_alignment").unsignedInteger();
  device.hasImages = object.at("images").boolean();
  device.extensions = strings(object.at("extensions"));
  device.features = strings(object.at("features"));
  // An older worker lacks these.
  if (object.find("architecture")) {
    device.architecture = object.at("architecture").string();
    device.constantMemoryBytes = object.at("constant_memory_bytes").unsignedInteger();
    device.subGroupSizes = numbers(object.at("sub_group_sizes"));
  }
  if (std::optional<JsonValue> width = object.find("vector_width"))
    device.vectorWidth = width->unsignedInteger();
  return device;
}

QueryResponse decodeDevices(const JsonValue &header) {
  QueryResponse response;
  for (const JsonValue &device : header.at("devices").elements())
    response.devices.push_back(decodeDevice(device));
  response.selected = header.at("selected").unsignedInteger();
  if (response.selected >= response.devices.size())
    header.at("selected").fail("there is no such device");
  if (std::optional<JsonValue> machine = header.find("machine"))
    response.machine = machine->string();
  return response;
}

BuildResponse decodeKernels(const JsonValue &header) {
  BuildResponse response{header.at("log").string(), {}};
  for (const JsonValue &kernel : header.at("kernels").elements()) {
    JsonValue required = kernel.at("required_size");
    response.kernels.push_back(
        {kernel.at("name").string(),
         required.isArray() ? std::optional(numbers(required)) : std::nullopt,
         kernel.at("max_work_group_size").unsignedInteger(),
         kernel.at("local_memory_bytes").unsignedInteger()});
  }
  return response;
}

} // namespace

std::optional<Frame> readFrame(std::istream &input, KeptBlobs *kept, const std::string &origin) {
  std::string line;
  if (!std::getline(input, line))
    return std::nullopt;
  Frame frame{JsonValue::parse(line, origin), {}};
  frame.version = frame.header.requireVersion(wireVersion);
  frame.isKept = optionalFlag(frame.header, "keep");
  if (std::optional<JsonValue> blobs = frame.header.find("blobs"))
    for (const JsonValue &blob : blobs->elements())
      frame.blobs.push_back(frame.isKept && blob.isObject() ? takeKept(kept, blob)
                                                            : readBlob(input, blob));
  return frame;
}

Request decodeRequest(const Frame &frame) {
  const JsonValue &header = frame.header;
  std::string kind = header.at("request").oneOf({"query", "build", "launch", "time"});
  if (kind == "query") {
    header.allowKeys({"version", "blobs", "request", "device"});
    return QueryRequest{optionalString(header, "device")};
  }
  if (kind == "build") {
    header.allowKeys({"version", "blobs", "request", "source", "options"});
    return BuildRequest{decodeProgram(frame, header)};
  }
  if (kind == "time")
    return decodeTime(frame);
  return decodeLaunch(frame);
}

Response decodeResponse(Frame frame) {
  const JsonValue &header = frame.header;
  std::string kind = header.at("response").oneOf({"query", "build", "launch", "time", "error"});
  if (kind == "query")
    return decodeDevices(header);
  if (kind == "build")
    return decodeKernels(header);
  if (kind == "launch")
    return LaunchResponse{decodeGeometry(frame, header), numbers(header.at("nanoseconds")),
                          std::move(frame.blobs), optionalFlag(header, "wall_clock")};
  if (kind == "time") {
    TimeResponse response{{}, optionalFlag(header, "wall_clock")};
    for (const JsonValue &times : header.at("nanoseconds").elements())
      response.nanoseconds.push_back(numbers(times));
    return response;
  }
  // An older worker refuses our version in its own, which has no cause.
  std::optional<JsonValue> cause = header.find("cause");
  return ErrorResponse{header.at("message").string(), header.at("status").string(),
                       static_cast<ErrorResponse::Cause>(cause ? cause->indexIn(wireCauses) : 0)};
}

} // namespace clfold
