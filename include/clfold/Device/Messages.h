// What can be asked of a device, and what it answers. Plain data that needs no OpenCL.
#pragma once

#include "clfold/Launch/KernelLaunch.h"

#include <optional>
#include <variant>

namespace clfold {

struct DeviceInfo {
  std::string name;
  std::string type; ///< "gpu", "cpu", "accelerator" or "other".
  std::string platform;
  std::string platformVersion;
  std::string version;
  std::string languageVersion;
  std::string driverVersion;
  uint64_t maxWorkGroupSize = 0;
  Extents maxWorkItemSizes;
  uint64_t localMemoryBytes = 0;
  uint64_t maxBufferBytes = 0;
  uint64_t computeUnits = 0;
  uint64_t addressBits = 0;
  bool hasImages = false;
  std::vector<std::string> extensions;
  std::vector<std::string> features; ///< OpenCL C 3.0 feature macros.
};

struct KernelInfo {
  std::string name;
  std::optional<Extents> requiredSize; ///< Its reqd_work_group_size.
  uint64_t maxWorkGroupSize = 0;
  uint64_t localMemoryBytes = 0;
};

struct ProgramSource {
  Bytes text;
  std::string options;

  bool operator==(const ProgramSource &) const = default;
};

struct QueryRequest {};

struct BuildRequest {
  ProgramSource program;
};

/// The most runs that one request may ask for.
inline constexpr uint64_t maxRuns = 1000000;

struct LaunchRequest {
  ProgramSource program;
  KernelLaunch launch;
  uint64_t runs = 1; ///< Every run starts from the same buffer contents.
};

struct QueryResponse {
  std::vector<DeviceInfo> devices;
  size_t selected = 0;
};

struct BuildResponse {
  std::string log;
  std::vector<KernelInfo> kernels;
};

struct LaunchResponse {
  Geometry geometry;                 ///< Physical: what was enqueued.
  std::vector<uint64_t> nanoseconds; ///< The time of each run, from event profiling.
  std::vector<Bytes> buffers;        ///< The buffer arguments after the last run, in order.
};

struct ErrorResponse {
  std::string message;
  std::string status; ///< The name of OpenCL's error code, if the driver gave one.
};

using Request = std::variant<QueryRequest, BuildRequest, LaunchRequest>;
using Response = std::variant<QueryResponse, BuildResponse, LaunchResponse, ErrorResponse>;

} // namespace clfold
