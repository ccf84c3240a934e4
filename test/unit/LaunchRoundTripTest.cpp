// Every kind of argument, through launch files and over the wire.
#include "LaunchErrors.h"
#include "clfold/Device/Wire.h"
#include "clfold/Launch/DataFile.h"
#include "clfold/Launch/LaunchFile.h"

#include <sstream>

#include <unistd.h>

namespace clfold {
namespace {

using namespace std::string_literals;

constexpr std::string_view everyKind = R"({"version":2, "kernel":"k", "source":"k.cl",
  "options":"-DA=\"b\"", "global_size":[8,2], "global_offset":[0,3], "arguments":[
  {"name":"in", "kind":"buffer", "type":"float3", "count":4, "fill":"random", "offset":16},
  {"kind":"alias", "target":"in", "type":"int", "offset":32, "size":8},
  {"kind":"alias", "target":3},
  {"kind":"image", "type":"image2d_array_t", "size":[3,2,2], "channel_order":"rg",
   "channel_type":"HALF_FLOAT", "fill":"iota"},
  {"kind":"sampler", "normalized":true, "addressing":"REPEAT", "filter":"LINEAR"},
  {"kind":"null", "type":"int"},
  {"kind":"buffer", "fill":"bytes", "bytes":"010203"},
  {"kind":"local", "count":7},
  {"kind":"value", "bytes":"0102030405"},
  {"kind":"value", "type":"float", "bytes":"0100c07f"},
  {"kind":"value", "type":"float3", "value":[0.1, -0.0, 1e-45]},
  {"kind":"value", "type":"char2", "value":[-128, 127]},
  {"kind":"value", "type":"ulong", "value":18446744073709551615}]})";

class WrittenLaunch : public testing::Test {
protected:
  void SetUp() override { std::filesystem::create_directories(folder / "a"); }
  void TearDown() override { std::filesystem::remove_all(folder); }

  std::filesystem::path folder = testing::TempDir() + "clfold-written-" + std::to_string(getpid());
};

TEST_F(WrittenLaunch, ReadsBackTheSameFromAnotherFolder) {
  LaunchFile file = parseLaunchFile(everyKind, folder / "a/l.json");
  EXPECT_TRUE(file.launch.geometry.localSize.empty());
  EXPECT_EQ(file.launch.arguments[1].window, (Window{32, 8}));
  EXPECT_EQ(file.launch.arguments[3].type, parseElementType("half2"));
  EXPECT_EQ(file.launch.arguments[3].data.size(), 48U);
  writeLaunchFile(folder / "a/l.json", file);
  std::filesystem::rename(folder / "a", folder / "b");
  LaunchFile again = readLaunchFile(folder / "b/l.json");
  EXPECT_EQ(again.launch, file.launch);
  EXPECT_EQ(again.options, file.options);
  EXPECT_EQ(again.source, folder / "b/k.cl");
}

TEST_F(WrittenLaunch, HasVersion1IfThatIsEnough) {
  LaunchFile file =
      parseLaunchFile(R"({"version":1, "kernel":"k", "global_size":[8], "local_size":[4],
    "arguments":[{"kind":"buffer", "type":"int", "count":2, "fill":"iota"},
    {"kind":"local", "type":"int", "count":2}, {"kind":"value", "bytes":"00"},
    {"kind":"value", "type":"int", "value":-1}]})",
                      "l.json");
  writeLaunchFile(folder / "l.json", file);
  EXPECT_TRUE(holds(readBytes(folder / "l.json"), "\"version\": 1,"));
  EXPECT_EQ(readLaunchFile(folder / "l.json").launch, file.launch);
  EXPECT_TRUE(failsWith([&] { writeLaunchFile(folder / "absent/l.json", file); }, "cannot write"));
}

TEST_F(WrittenLaunch, TakesAStructFromAFile) {
  writeBytes(folder / "s.bin", "a\0c"s);
  LaunchFile file = parseLaunchFile(R"({"version":2, "kernel":"k", "global_size":[1],
    "arguments":[{"kind":"value", "path":"s.bin"}]})",
                                    folder / "l.json");
  EXPECT_EQ(file.launch.arguments[0].data, "a\0c"s);
}

TEST(LaunchFile, NamesWhatIsWrongWithANewerArgument) {
  auto parse = [](const std::string &version, const std::string &arguments) {
    parseLaunchFile(R"({"kernel":"k", "global_size":[1], "local_size":[1], "version":)" + version +
                        R"(, "arguments":[)" + arguments + "]}",
                    "l.json");
  };
  std::string image =
      R"({"kind":"image", "type":"image2d_t", "channel_order":"R", "channel_type":"FLOAT", "fill":"bytes", "bytes":"00000000", )";
  std::pair<std::string, std::string> cases[] = {
      {R"({"kind":"alias", "target":"x"})", "target: no argument is named \"x\""},
      {R"({"kind":"alias", "target":0})", "which is not a buffer or an image"},
      {R"({"kind":"buffer", "count":8, "fill":"zeros", "offset":4, "size":5})",
       "beyond the 8 bytes"},
      {R"({"kind":"value", "type":"int", "bytes":"00"})", "the type has 4 bytes"},
      {R"({"kind":"sampler", "filter":"cubic"})",
       "filter: \"cubic\" is not one of NEAREST, LINEAR"},
      {image + R"("size":[4]})", "the size of an image2d_t has 2 numbers"},
      {image + R"("size":[4294967296,4294967296]})", "too large"},
      {image + R"("size":[2,2]})", "holds 1 elements, not 4"},
      {image + R"("size":[1,1]}, {"kind":"alias", "target":0, "offset":1})", "is not a buffer"}};
  for (const auto &bad : cases)
    EXPECT_TRUE(failsWith([&] { parse("2", bad.first); }, bad.second));
  EXPECT_TRUE(failsWith([&] { parse("1", R"({"kind":"null"})"); }, "needs \"version\": 2"));
}

Frame frameOf(const Bytes &message, KeptBlobs *kept = nullptr) {
  std::istringstream input(message);
  return readFrame(input, kept).value();
}

TEST(Wire, CarriesEveryKindOfArgument) {
  LaunchRequest request{{"text", "-w"}, parseLaunchFile(everyKind, "l.json").launch, 2};
  for (Argument &argument : request.launch.arguments)
    argument.type.reset();
  auto launch = std::get<LaunchRequest>(decodeRequest(frameOf(encodeRequest(request))));
  EXPECT_EQ(launch.program, request.program);
  EXPECT_EQ(launch.launch, request.launch);

  TimeRequest timing{{{{"a", ""}, {{8}, {4}, {1}}, {}}, {{"b", "-w"}, {{6}, {3}, {0}}, {9}}},
                     "k",
                     request.launch.arguments,
                     5};
  auto time = std::get<TimeRequest>(decodeRequest(frameOf(encodeRequest(timing))));
  EXPECT_EQ(time.contenders, timing.contenders);
  EXPECT_EQ(time.arguments, timing.arguments);
  EXPECT_EQ(time.rounds, 5U);
}

TEST(Wire, SendsRepeatedDataOnce) {
  Argument buffer{Argument::Kind::Buffer, "", Bytes(10000, 'x')};
  LaunchRequest request{{"first", ""}, {"k", {{1}, {1}, {0}}, {buffer, buffer}}};
  KeptBlobs ours;
  KeptBlobs theirs = frameOf(encodeRequest(request, &ours)).blobs;
  request.program.text = "second";
  Bytes message = encodeRequest(request, &ours);
  EXPECT_LT(message.size(), 1000U);
  Frame frame = frameOf(message, &theirs);
  EXPECT_EQ(frame.blobs, ours);
  EXPECT_EQ(std::get<LaunchRequest>(decodeRequest(frame)).launch, request.launch);
  EXPECT_TRUE(failsWith([&] { frameOf(message); }, "no such blob was kept"));
}

TEST(Wire, CarriesEveryKindOfResponse) {
  DeviceInfo device{"n", "gpu", "p", "pv", "v", "lv", "dv",     1,       {2, 3, 4}, 5,    10,
                    6,   7,     8,   9,    11,  true, {16, 32}, "sm_89", {"e"},     {"f"}};
  Response responses[] = {
      QueryResponse{{{}, device}, 1}, BuildResponse{"log", {{"a", Extents{1, 2, 3}, 4, 5}, {"b"}}},
      LaunchResponse{{{8}, {}, {1}}, {70}, {"a\n"}, true}, TimeResponse{{{1, 2}, {3, 4}}, true},
      ErrorResponse{"m", "s", ErrorResponse::Cause::LaunchFailed}};
  for (const Response &response : responses) {
    Bytes message = encodeResponse(response);
    EXPECT_EQ(encodeResponse(decodeResponse(frameOf(message))), message);
  }
}

} // namespace
} // namespace clfold
