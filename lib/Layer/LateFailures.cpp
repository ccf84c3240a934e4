#include "LateFailures.h"

#include "Events.h"
#include "Failures.h"

#include <unistd.h>

namespace clfold::layer {
namespace {

struct WatchedLaunch {
  std::shared_ptr<std::remove_pointer_t<cl_event>> event;
  Trial *trial;
  cl_command_queue queue;
};

/// No call of the driver's is made under `guard`.
struct WatchedLaunches {
  std::mutex guard;
  std::vector<WatchedLaunch> all;
  std::atomic<bool> hasAny = false;

  std::vector<WatchedLaunch> select(auto isWanted) {
    std::vector<WatchedLaunch> copies;
    if (!hasAny)
      return copies;
    std::scoped_lock lock(guard);
    std::ranges::copy_if(all, std::back_inserter(copies), isWanted);
    return copies;
  }

  /// The caller's copy keeps the event from being released under the lock.
  void remove(const WatchedLaunch &copy) {
    std::scoped_lock lock(guard);
    std::erase_if(all, [&](const WatchedLaunch &launch) { return launch.event == copy.event; });
    hasAny = !all.empty();
  }
};

auto &watched = *new WatchedLaunches;

/// The latest events that the program holds. A newer one may take an older one's place.
struct NotedLaunch {
  std::atomic<cl_event> event;
  std::atomic<Trial *> trial;
};

NotedLaunch &noteFor(cl_event event) {
  constexpr unsigned bits = 12;
  static std::array<NotedLaunch, size_t{1} << bits> notes;
  return notes[slotFor(reinterpret_cast<uintptr_t>(event), bits)];
}

cl_int statusOf(cl_event event) {
  return valueOf<cl_int>(next.clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

std::atomic<bool> hasSeenFailure = false;

std::string cureFor(Trial &trial, cl_int status, bool isLasting) {
  if (status != CL_OUT_OF_RESOURCES || !trial.history.noteLateFailure(trial.items, isLasting))
    return explainError(status);
  return trial.history.hasSource()
             ? "CL_OUT_OF_RESOURCES; later ones get smaller groups, so run the program again"
             : "CL_OUT_OF_RESOURCES; smaller groups need its source, which --reject-binaries may "
               "bring";
}

void judgeFailure(Trial &trial, cl_int status) {
  hasSeenFailure = true;
  // What has run before at this size may have had bad luck.
  tellFailure(status == CL_OUT_OF_RESOURCES ? Event::Refused : Event::Failed, trial.history,
              trial.local,
              "the driver took the launch, and then failed it with " +
                  cureFor(trial, status, trial.verdict != Trial::Verdict::Runs));
}

/// Returns whether it has ended.
bool judge(const WatchedLaunch &launch) {
  cl_int status = statusOf(launch.event.get());
  if (status < CL_COMPLETE)
    judgeFailure(*launch.trial, status);
  if (status <= CL_COMPLETE)
    launch.trial->advance(Trial::Verdict::Awaited,
                          status == CL_COMPLETE ? Trial::Verdict::Runs : Trial::Verdict::Open);
  return status <= CL_COMPLETE;
}

void judgeAtExit() {
  static const pid_t process = getpid();
  [[maybe_unused]] static const int registered = std::atexit([] {
    // A forked child has none of the driver's threads, and may have their locks.
    if (getpid() == process)
      std::ranges::for_each(watched.select([](const auto &) { return true; }), judge);
  });
}

template <auto Member, class... Given> auto CL_API_CALL thenSettle(Given... given) noexcept {
  constexpr bool isTransfer = sizeof...(Given) > 1;
  Trial *last = lastLaunched;
  bool isFirst = last && last->verdict == Trial::Verdict::Awaited;
  auto result = (next.*Member)(given...);
  settleLaunches();
  // Some drivers tell the next call that waits. A transfer may have run short by itself.
  if constexpr (std::is_same_v<decltype(result), cl_int>)
    if (result == CL_OUT_OF_RESOURCES && last && !hasSeenFailure)
      tellFailure(Event::Refused, last->history, last->local,
                  "it was the last launch before a call returned " +
                      cureFor(*last, result, isFirst && !isTransfer));
  return result;
}

template <auto Member, class Result, class... Given>
void settleAfter(Result(CL_API_CALL *&entry)(Given...)) {
  if (entry)
    entry = thenSettle<Member, Given...>;
}

template <auto... Members> void settleAfterAll(cl_icd_dispatch &table) {
  (settleAfter<Members>(table.*Members), ...);
}

cl_int CL_API_CALL waitForEvents(cl_uint count, const cl_event *events) noexcept {
  cl_int status = next.clWaitForEvents(count, events);
  settleLaunches();
  for (cl_uint at = 0; events && at < count; ++at)
    checkLaunch(events[at]);
  return status;
}

void watchLaunch(cl_event event, Trial &trial, cl_command_queue queue) {
  next.clRetainEvent(event);
  WatchedLaunch launch{{event, next.clReleaseEvent}, &trial, queue};
  if (judge(launch))
    return;
  judgeAtExit();
  std::scoped_lock lock(watched.guard);
  watched.all.push_back(std::move(launch));
  watched.hasAny = true;
}

} // namespace

cl_int enqueueWatched(std::span<Trial *const> trials, cl_command_queue queue, cl_event *event,
                      const std::function<cl_int(cl_event *)> &enqueue) {
  using enum Trial::Verdict;
  std::vector<Trial *> open;
  for (Trial *trial : trials)
    if (trial->advance(Open, Awaited))
      open.push_back(trial);
  cl_event own = nullptr;
  cl_event *used = event || open.empty() ? event : &own;
  cl_int status = enqueue(used);
  for (Trial *trial : open)
    if (status == CL_SUCCESS && *used)
      watchLaunch(*used, *trial, queue);
    else
      trial->advance(Awaited, Open);
  if (status == CL_SUCCESS && !trials.empty())
    noteLast(*trials.back());
  if (status == CL_SUCCESS && event && !trials.empty())
    noteLaunch(*event, *trials.front());
  if (status == CL_SUCCESS && own) {
    releaseStart(own);
    next.clReleaseEvent(own);
  }
  return status;
}

void settleLaunches(const KernelHistory *only) {
  for (const WatchedLaunch &launch : watched.select(
           [&](const WatchedLaunch &each) { return !only || &each.trial->history == only; }))
    if (judge(launch))
      watched.remove(launch);
}

void stopWatching(cl_command_queue queue) {
  for (const WatchedLaunch &launch :
       watched.select([&](const WatchedLaunch &each) { return each.queue == queue; })) {
    if (!judge(launch))
      launch.trial->advance(Trial::Verdict::Awaited, Trial::Verdict::Open);
    watched.remove(launch);
  }
}

cl_uint countWatches(cl_event event) {
  return watched.select([&](const WatchedLaunch &each) { return each.event.get() == event; })
      .size();
}

void noteLaunch(cl_event event, Trial &trial) {
  NotedLaunch &note = noteFor(event);
  note.trial.store(&trial, std::memory_order_release);
  note.event.store(event, std::memory_order_release);
}

void checkLaunch(cl_event event) {
  NotedLaunch &note = noteFor(event);
  if (event && note.event.load(std::memory_order_acquire) == event)
    if (Trial *trial = note.trial; statusOf(event) < CL_COMPLETE)
      judgeFailure(*trial, statusOf(event));
}

void forgetLaunch(cl_event event) {
  checkLaunch(event);
  if (NotedLaunch &note = noteFor(event); note.event.load(std::memory_order_relaxed) == event)
    note.event.store(nullptr, std::memory_order_relaxed);
}

void interceptWaits(cl_icd_dispatch &table) {
  using Calls = cl_icd_dispatch;
  settleAfterAll<&Calls::clFinish, &Calls::clFlush, &Calls::clEnqueueReadBuffer,
                 &Calls::clEnqueueReadBufferRect, &Calls::clEnqueueReadImage,
                 &Calls::clEnqueueMapBuffer, &Calls::clEnqueueMapImage, &Calls::clEnqueueSVMMap,
                 &Calls::clEnqueueSVMMemcpy>(table);
  table.clWaitForEvents = waitForEvents;
}

} // namespace clfold::layer
