// What a release wrote is read whole: written again, it says all that it said.
#include "clfold/Device/Wire.h"
#include "clfold/Launch/LaunchFile.h"
#include "clfold/Target/Profile.h"

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <fstream>
#include <sstream>

#include <unistd.h>

namespace clfold {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

fs::path sample(const std::string &name) { return fs::path(CLFOLD_SAMPLES) / "0.1.0" / name; }

Bytes contentsOf(const fs::path &path) {
  std::ifstream file(path, std::ios::binary);
  EXPECT_TRUE(file) << path;
  return {std::istreambuf_iterator<char>(file), {}};
}

/// Today's text may have more keys.
void expectNothingLost(const std::string &released, const std::string &today) {
  for (const Json &change : Json::diff(Json::parse(released), Json::parse(today)))
    EXPECT_EQ(change["op"], "add") << change;
}

/// Returns how many messages the file holds. `rewrite` decodes and encodes one.
template <class Rewrite> int checkMessages(const std::string &name, Rewrite rewrite) {
  SCOPED_TRACE(name);
  Bytes text = contentsOf(sample(name));
  std::istringstream stream(text);
  KeptBlobs kept;
  int count = 0;
  for (size_t start = 0; std::optional<Frame> frame = readFrame(stream, &kept); ++count) {
    Bytes released = text.substr(start, static_cast<size_t>(stream.tellg()) - start);
    start += released.size();
    Bytes today = rewrite(*frame);
    expectNothingLost(released.substr(0, released.find('\n')), today.substr(0, today.find('\n')));
    EXPECT_EQ(today.substr(today.find('\n')), released.substr(released.find('\n')));
    if (frame->isKept)
      kept = frame->blobs;
  }
  return count;
}

TEST(ReleasedFormats, LaunchFiles) {
  fs::path written = testing::TempDir() + "clfold-released-" + std::to_string(getpid());
  fs::create_directories(written);
  for (const char *name : {"launch-1.json", "launch-2.json"}) {
    LaunchFile file = readLaunchFile(sample(name));
    if (!file.source.empty())
      file.source = written / file.source.filename();
    writeLaunchFile(written / name, file);
    expectNothingLost(contentsOf(sample(name)), contentsOf(written / name));
  }
  for (const char *name : {"launch-1.0.bin", "launch-2.0.bin", "launch-2.3.bin", "launch-2.6.bin"})
    EXPECT_EQ(contentsOf(written / name), contentsOf(sample(name))) << name;
  fs::remove_all(written);
}

TEST(ReleasedFormats, Responses) {
  auto rewrite = [](const Frame &frame) {
    return encodeResponse(decodeResponse(frame), frame.version);
  };
  EXPECT_EQ(checkMessages("protocol-1.responses", rewrite), 4);
  EXPECT_EQ(checkMessages("protocol-2.responses", rewrite), 6);
}

TEST(ReleasedFormats, Requests) {
  KeptBlobs kept;
  auto rewrite = [&](const Frame &frame) { return encodeRequest(decodeRequest(frame), &kept); };
  EXPECT_EQ(checkMessages("protocol-2.requests", rewrite), 6);
}

TEST(ReleasedFormats, Profiles) {
  for (const char *name : {"profile.json", "built-in-profiles.json"}) {
    Bytes text = contentsOf(sample(name));
    expectNothingLost(text, writeProfiles(parseProfiles(text, name), {}));
  }
}

} // namespace
} // namespace clfold
