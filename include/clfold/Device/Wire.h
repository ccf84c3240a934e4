// The wire format of `clfold-device serve`. docs/launch-files.md gives it in full.
//
// A message is one line of JSON, followed by the binary blobs whose sizes that line lists.
#pragma once

#include "clfold/Device/Messages.h"
#include "clfold/Launch/JsonValue.h"

#include <iosfwd>

namespace clfold {

inline constexpr uint64_t wireVersion = 1;

struct Frame {
  JsonValue header;
  std::vector<Bytes> blobs;
};

/// Reads one message, or nothing at the end of the input.
/// After a LaunchError, nobody knows where the next message starts.
std::optional<Frame> readFrame(std::istream &input);

/// Throws LaunchError if the message is not a request. Later messages can still be read.
Request decodeRequest(const Frame &frame);

Bytes encodeResponse(const Response &response);

} // namespace clfold
