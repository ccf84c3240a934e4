// What can be asked of a device, and what it answers. Plain data that needs no OpenCL.
#pragma once

#include "clfold/Geometry/LaunchPlan.h"
#include "clfold/Launch/KernelLaunch.h"
#include "clfold/Target/DeviceInfo.h"

#include <optional>
#include <variant>

namespace clfold {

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

struct QueryRequest {
  std::string device; ///< If not empty, selects the device for this and all later requests.
};

struct BuildRequest {
  ProgramSource program;
};

/// The most runs that one request may ask for.
inline constexpr uint64_t maxRuns = 1000000;

struct LaunchRequest {
  ProgramSource program;
  KernelLaunch launch;
  uint64_t runs = 1; ///< Every run starts from the same buffer contents.
  /// Without one, as many groups run at the kernel's required size, if it has one.
  std::optional<LaunchPlan> plan;
};

/// One of the programs that a TimeRequest compares.
struct Contender {
  ProgramSource program;
  Geometry geometry; ///< Logical, as in a KernelLaunch.
  /// If not empty, replaces the sizes of the `__local` arguments, in order.
  std::vector<uint64_t> localBytes;
  std::optional<LaunchPlan> plan; ///< As in a LaunchRequest.

  bool operator==(const Contender &) const = default;
};

/// Each contender runs once untimed, and then once in every round. Each round starts one contender
/// later than the last, and every run starts from the same buffer contents.
struct TimeRequest {
  std::vector<Contender> contenders;
  std::string kernel;
  std::vector<Argument> arguments;
  uint64_t rounds = 1;
};

struct QueryResponse {
  std::vector<DeviceInfo> devices;
  size_t selected = 0;
  std::string machine; ///< The worker's `thisMachine()`. Older workers do not say.
};

struct BuildResponse {
  std::string log;
  std::vector<KernelInfo> kernels;
};

struct LaunchResponse {
  Geometry geometry;                 ///< Physical: what was enqueued, in all batches.
  std::vector<uint64_t> nanoseconds; ///< The time of each run.
  /// The data of the arguments that own memory (buffers and images) after the last run, in order.
  std::vector<Bytes> buffers;
  bool isWallClock = false; ///< Event profiling does not work, so the host's clock gave the times.
};

struct TimeResponse {
  std::vector<std::vector<uint64_t>> nanoseconds; ///< By contender, then by round.
  bool isWallClock = false;                       ///< As above, for all contenders alike.
};

struct ErrorResponse {
  enum class Cause {
    Rejected,     ///< The request is malformed, or does not suit the kernel's parameters.
    BuildFailed,  ///< The message holds the log.
    LaunchFailed, ///< The driver refused or failed to run the kernel; see `status`.
    // The rest come from the client.
    Crashed, ///< The worker died or broke the protocol; see `signal`.
    TimedOut,
    Interrupted,
    NotStarted ///< No such program, no such device, or something that is not a worker.
  };

  std::string message;
  std::string status; ///< The name of OpenCL's error code, if the driver gave one.
  Cause cause = Cause::Rejected;
  int signal = 0; ///< What killed the worker, if that is known.
};

using Request = std::variant<QueryRequest, BuildRequest, LaunchRequest, TimeRequest>;
using Response =
    std::variant<QueryResponse, BuildResponse, LaunchResponse, TimeResponse, ErrorResponse>;

} // namespace clfold
