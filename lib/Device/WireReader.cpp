// Reads requests. WireWriter.cpp writes the responses.
#include "clfold/Device/Wire.h"
#include "clfold/Launch/LaunchFile.h"

#include <algorithm>
#include <istream>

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

ProgramSource decodeProgram(const Frame &frame) {
  std::optional<JsonValue> options = frame.header.find("options");
  return {blobAt(frame, frame.header.at("source")), options ? options->string() : ""};
}

Argument decodeArgument(const Frame &frame, const JsonValue &object) {
  Argument argument;
  if (std::optional<JsonValue> name = object.find("name"))
    argument.name = name->string();
  std::string kind = object.at("kind").oneOf({"value", "buffer", "local"});
  if (kind == "local") {
    object.allowKeys({"name", "kind", "size"});
    argument.kind = Argument::Kind::Local;
    argument.localBytes = object.at("size").unsignedInteger(1, maxArgumentBytes);
    return argument;
  }
  object.allowKeys({"name", "kind", "data"});
  argument.kind = kind == "value" ? Argument::Kind::Value : Argument::Kind::Buffer;
  argument.data = blobAt(frame, object.at("data"));
  if (argument.data.empty())
    object.at("data").fail("the blob is empty");
  return argument;
}

LaunchRequest decodeLaunch(const Frame &frame) {
  const JsonValue &header = frame.header;
  header.allowKeys({"version", "blobs", "request", "source", "options", "kernel", "global_size",
                    "local_size", "global_offset", "arguments", "runs"});
  LaunchRequest request;
  request.program = decodeProgram(frame);
  request.launch.kernel = header.at("kernel").string();
  request.launch.geometry = readGeometry(header);
  for (const JsonValue &argument : header.at("arguments").elements())
    request.launch.arguments.push_back(decodeArgument(frame, argument));
  if (std::optional<JsonValue> runs = header.find("runs"))
    request.runs = runs->unsignedInteger(1, maxRuns);
  return request;
}

} // namespace

std::optional<Frame> readFrame(std::istream &input) {
  std::string line;
  if (!std::getline(input, line))
    return std::nullopt;
  Frame frame{JsonValue::parse(line, "request"), {}};
  frame.header.requireVersion(wireVersion);
  if (std::optional<JsonValue> sizes = frame.header.find("blobs"))
    for (const JsonValue &size : sizes->elements())
      frame.blobs.push_back(readBlob(input, size));
  return frame;
}

Request decodeRequest(const Frame &frame) {
  std::string kind = frame.header.at("request").oneOf({"query", "build", "launch"});
  if (kind == "query") {
    frame.header.allowKeys({"version", "blobs", "request"});
    return QueryRequest{};
  }
  if (kind == "build") {
    frame.header.allowKeys({"version", "blobs", "request", "source", "options"});
    return BuildRequest{decodeProgram(frame)};
  }
  return decodeLaunch(frame);
}

} // namespace clfold
