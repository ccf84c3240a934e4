// For `clfold run --tune`: counts the device's time by site, and captures a few launches of each.
// Layer/Ledger.h describes what it leaves.
#include "Capture.h"
#include "Folds.h"
#include "History.h"
#include "Settings.h"
#include "clfold/Layer/Ledger.h"
#include "clfold/Support/Checksum.h"
#include "clfold/Support/Files.h"

#include <fstream>
#include <set>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace clfold::layer {
namespace {

/// The rest of the layer, through which a launch in batches has one event.
cl_icd_dispatch untimed;

/// Zeroed at first. Null if the folder is gone, as for a child that outlives `clfold run`.
template <class Shared> Shared *mapShared(const std::filesystem::path &path) {
  int file = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file < 0)
    return nullptr;
  void *memory = posix_fallocate(file, 0, sizeof(Shared)) == 0
                     ? mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                     : MAP_FAILED;
  close(file);
  return memory == MAP_FAILED ? nullptr : static_cast<Shared *>(memory);
}

/// Takes room for a capture's data from what all processes have, or throws. Later captures of a
/// site leave half of it to the first ones of others.
void reserveCaptureBytes(uint64_t bytes, uint64_t &ofThisCapture, bool isFirst) {
  static auto *used = mapShared<ledger::Count>(settings().ledgerFolder + "/captured-bytes");
  std::error_code ignored;
  uint64_t room = settings().captureBytes / (isFirst ? 1 : 2);
  if (!used || ofThisCapture + bytes > settings().captureBytes / 4 || *used + bytes > room ||
      bytes > std::filesystem::space(settings().ledgerFolder, ignored).available / 2)
    throw LaunchError("its data are too large to capture; CLFOLD_CAPTURE_BYTES sets the bound");
  ofThisCapture += bytes;
  *used += bytes;
}

class Site {
public:
  Site(const Launch &launch, KernelState &state, const KernelHistory &history) {
    Record site = Original(launch.kernel, *state.program, launch.device()).describeSite(launch);
    folder = std::filesystem::path(settings().ledgerFolder) /
             checksumOf(history.topic.program + site.text("device") + site.text("question"));
    if (site.text("obstacle").empty())
      parameters = Record::decode(site.text("survey")).value_or(Record()).text("parameters");
    try {
      std::filesystem::create_directory(folder);
      std::filesystem::path partial = folder / ("partial-" + std::to_string(gettid()));
      writeBytes(partial, site.add("program", history.topic.program).encode());
      std::filesystem::rename(partial, folder / ledger::siteFile);
      counts = mapShared<ledger::Counts>(folder / ledger::countsFile);
    } catch (const std::runtime_error &error) {
      tell(Event::Warning, "'" + history.topic.kernel + "' is not timed: " + error.what());
    }
  }

  /// Null if there are too many.
  ledger::Tally *tallyFor(uint64_t items) const {
    for (ledger::Counts::Shape &shape : counts->shapes)
      if (uint64_t held = 0; shape.items.compare_exchange_strong(held, items) || held == items)
        return &shape.tally;
    return nullptr;
  }

  /// The first launch, some whose sizes or values differ, much larger ones, and a few late ones,
  /// since the first data of an iteration are seldom typical.
  void considerCapture(const Launch &launch, KernelState &state, uint64_t items) {
    constexpr uint64_t mostCaptures = 8;
    constexpr uint64_t mostThatDiffer = 3;
    uint64_t number = ++counts->all.launches;
    if (!parameters)
      return;
    bool isLate = number == 4 || number == 64 || number == 1024;
    bool isLarger = items / 2 >= counts->largestCaptured;
    if (!isLarger &&
        (counts->captures >= mostCaptures || (!differs(launch, state, mostThatDiffer) && !isLate)))
      return;
    counts->largestCaptured = std::max<uint64_t>(counts->largestCaptured, items);
    differs(launch, state, mostThatDiffer);
    try {
      uint64_t bytes = 0;
      saveLaunch(launch, state, folder / (ledger::capturePrefix + std::to_string(number)),
                 [&](uint64_t more) { reserveCaptureBytes(more, bytes, isLarger); });
      ++counts->captures;
    } catch (const std::exception &error) {
      std::ofstream(folder / ledger::noCaptureFile) << error.what();
    }
  }

  ledger::Counts *counts = nullptr;

private:
  /// True for the first `most` that are unlike all before them.
  bool differs(const Launch &launch, KernelState &state, size_t most) {
    std::scoped_lock lock(guard, state.guard);
    if (seen.size() >= most)
      return false;
    std::string values;
    for (unsigned d = 0; d < launch.dimensions; ++d)
      values += std::to_string(launch.global[d]) + "+" +
                std::to_string(launch.offset ? launch.offset[d] : 0) + " ";
    for (size_t index = 0; index < std::min(parameters->size(), state.arguments.size()); ++index)
      values += (*parameters)[index] == 'v' ? state.arguments[index].bytes
                                            : std::to_string(state.arguments[index].size);
    return seen.insert(std::move(values)).second;
  }

  std::filesystem::path folder;
  std::optional<std::string> parameters; ///< Absent if it cannot be tuned.
  std::mutex guard;
  std::set<std::string> seen;
};

Site &siteOf(const Launch &launch, KernelState &state) {
  static auto &guard = *new std::mutex;
  static auto &all =
      *new std::map<std::pair<KernelHistory *, std::optional<Size>>, std::unique_ptr<Site>>;
  std::pair key(&historyOf(launch, state), launch.groupSize());
  if (std::scoped_lock lock(guard); all.contains(key))
    return *all[key];
  auto made = std::make_unique<Site>(launch, state, *key.first);
  std::scoped_lock lock(guard);
  return *all.try_emplace(key, std::move(made)).first->second;
}

using Tallies = std::array<ledger::Tally *, 2>;

void CL_CALLBACK countTime(cl_event event, cl_int status, void *data) {
  std::unique_ptr<Tallies> tallies(static_cast<Tallies *>(data));
  auto start =
      valueOf<cl_ulong>(untimed.clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START);
  auto end = valueOf<cl_ulong>(untimed.clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END);
  for (ledger::Tally *tally : *tallies)
    if (tally && status == CL_COMPLETE && end > start) {
      tally->nanoseconds += end - start;
      ++tally->timedLaunches;
    }
}

cl_int CL_API_CALL enqueueTimed(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                const size_t *offset, const size_t *global, const size_t *local,
                                cl_uint waitCount, const cl_event *waitList,
                                cl_event *event) noexcept {
  Launch launch{queue, kernel, dimensions, offset, global, local, waitCount, waitList, event};
  KernelState *state = kernels().peek(kernel);
  Site *site =
      state && launch.isWellFormed() && launch.device() ? &siteOf(launch, *state) : nullptr;
  if (!site || !site->counts)
    return untimed.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
                                          waitCount, waitList, event);
  uint64_t items = 1;
  for (unsigned d = 0; d < dimensions; ++d)
    items *= global[d];
  site->considerCapture(launch, *state, items);
  cl_event own = nullptr;
  cl_event *used = event ? event : &own;
  cl_int status = untimed.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
                                                 waitCount, waitList, used);
  if (status != CL_SUCCESS) {
    --site->counts->all.launches;
    return status;
  }
  Tallies *tallies =
      std::make_unique<Tallies>(Tallies{&site->counts->all, site->tallyFor(items)}).release();
  if (ledger::Tally *ofShape = tallies->back())
    ++ofShape->launches;
  if (untimed.clSetEventCallback(*used, CL_COMPLETE, countTime, tallies) != CL_SUCCESS)
    delete tallies;
  if (own)
    untimed.clReleaseEvent(own);
  return status;
}

cl_command_queue CL_API_CALL createTimedQueue(cl_context context, cl_device_id device,
                                              cl_command_queue_properties properties,
                                              cl_int *status) noexcept {
  return untimed.clCreateCommandQueue(context, device, properties | CL_QUEUE_PROFILING_ENABLE,
                                      status);
}

cl_command_queue CL_API_CALL createTimedQueueWith(cl_context context, cl_device_id device,
                                                  const cl_queue_properties *given,
                                                  cl_int *status) noexcept {
  std::vector<cl_queue_properties> list{CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE};
  for (; given && *given; given += 2)
    if (*given == CL_QUEUE_PROPERTIES)
      list[1] |= given[1];
    else
      list.insert(list.end(), given, given + 2);
  list.push_back(0);
  return untimed.clCreateCommandQueueWithProperties(context, device, list.data(), status);
}

} // namespace

void interceptTiming(cl_icd_dispatch &table) {
  if (settings().ledgerFolder.empty())
    return;
  watchUserEvents(table);
  untimed = table;
  table.clEnqueueNDRangeKernel = enqueueTimed;
  table.clCreateCommandQueue = createTimedQueue;
  table.clCreateCommandQueueWithProperties = createTimedQueueWith;
}

} // namespace clfold::layer
