#include "Events.h"

#include "Contexts.h"
#include "LateFailures.h"

#include <array>
#include <atomic>
#include <cstring>
#include <map>
#include <mutex>

namespace clfold::layer {
namespace {

constexpr std::array<cl_profiling_info, 3> earlyTimes{
    CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_SUBMIT, CL_PROFILING_COMMAND_START};

/// Either the first batch's event, or what has been read of it.
struct Start {
  std::shared_ptr<std::remove_pointer_t<cl_event>> first;
  std::map<cl_profiling_info, cl_ulong> times;
  size_t references = 1;
};

/// No call of the driver's is made under `guard`.
struct Starts {
  std::mutex guard;
  std::map<cl_event, Start> byLastBatch;
  std::atomic<bool> hasAny = false; ///< Spares other programs the lock.
};

auto &starts = *new Starts;

std::optional<Start> startOf(cl_event event) {
  if (!starts.hasAny)
    return std::nullopt;
  std::scoped_lock lock(starts.guard);
  auto found = starts.byLastBatch.find(event);
  return found == starts.byLastBatch.end() ? std::nullopt : std::optional(found->second);
}

/// Fails while the batch has not ended.
bool readTimes(Start &start) {
  for (cl_profiling_info name : earlyTimes)
    if (start.first && next.clGetEventProfilingInfo(start.first.get(), name, sizeof(cl_ulong),
                                                    &start.times[name], nullptr) != CL_SUCCESS)
      return false;
  return true;
}

cl_int CL_API_CALL getProfilingInfo(cl_event event, cl_profiling_info name, size_t size,
                                    void *value, size_t *sizeOut) noexcept {
  cl_int status = next.clGetEventProfilingInfo(event, name, size, value, sizeOut);
  if (std::optional<Start> start = status == CL_SUCCESS && value ? startOf(event) : std::nullopt;
      start && readTimes(*start) && start->times.contains(name))
    std::memcpy(value, &start->times[name], sizeof(cl_ulong));
  return status;
}

cl_int CL_API_CALL getEventInfo(cl_event event, cl_event_info name, size_t size, void *value,
                                size_t *sizeOut) noexcept {
  if (name == CL_EVENT_REFERENCE_COUNT)
    dropHiddenObjects(valueOf<cl_context>(next.clGetEventInfo, event, CL_EVENT_CONTEXT));
  cl_int status = next.clGetEventInfo(event, name, size, value, sizeOut);
  if (status != CL_SUCCESS || !value)
    return status;
  if (cl_uint count = 0; name == CL_EVENT_REFERENCE_COUNT) {
    std::memcpy(&count, value, sizeof count);
    count -= countWatches(event);
    std::memcpy(value, &count, sizeof count);
  }
  if (name == CL_EVENT_COMMAND_EXECUTION_STATUS) {
    settleLaunches();
    checkLaunch(event);
  }
  return status;
}

cl_int CL_API_CALL retainEvent(cl_event event) noexcept {
  retainStart(event);
  return next.clRetainEvent(event);
}

cl_int CL_API_CALL releaseEvent(cl_event event) noexcept {
  forgetLaunch(event);
  releaseStart(event);
  return next.clReleaseEvent(event);
}

} // namespace

void joinEvents(cl_event first, cl_event last) {
  Start start{{first, next.clReleaseEvent}};
  std::scoped_lock lock(starts.guard);
  std::swap(starts.byLastBatch[last], start);
  starts.hasAny = true;
}

void retainStart(cl_event event) {
  if (!starts.hasAny)
    return;
  std::scoped_lock lock(starts.guard);
  if (auto found = starts.byLastBatch.find(event); found != starts.byLastBatch.end())
    ++found->second.references;
}

void releaseStart(cl_event event) {
  if (!starts.hasAny)
    return;
  decltype(starts.byLastBatch)::node_type ended;
  std::scoped_lock lock(starts.guard);
  if (auto found = starts.byLastBatch.find(event);
      found != starts.byLastBatch.end() && !--found->second.references)
    ended = starts.byLastBatch.extract(found);
  starts.hasAny = !starts.byLastBatch.empty();
}

void settleStarts() {
  std::map<cl_event, Start> copies = (std::scoped_lock(starts.guard), starts.byLastBatch);
  for (auto &[last, copy] : copies) {
    if (!copy.first || !readTimes(copy))
      continue;
    std::scoped_lock lock(starts.guard);
    if (auto found = starts.byLastBatch.find(last);
        found != starts.byLastBatch.end() && found->second.first == copy.first)
      found->second = {nullptr, copy.times, found->second.references};
  }
}

void interceptEvents(cl_icd_dispatch &table) {
  table.clGetEventProfilingInfo = getProfilingInfo;
  table.clGetEventInfo = getEventInfo;
  table.clRetainEvent = retainEvent;
  table.clReleaseEvent = releaseEvent;
}

} // namespace clfold::layer
