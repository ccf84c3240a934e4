// A driver may take a launch and fail it later, in its event. Such a launch is lost, since some of
// it may have run; it is named, and the kernel's later launches get smaller groups.
//
// The first launch at each local size is watched, through an event of the layer's own if need be.
// Later ones cost nothing, and are noticed if the program has their events. Drivers differ in
// whether a failure calls back, so the layer looks wherever the program could learn of one.
#pragma once

#include "History.h"

namespace clfold::layer {

/// Calls `enqueue` with where to put its event, and watches that for each trial that is open. Only
/// a command buffer has several.
cl_int enqueueWatched(std::span<Trial *const> trials, cl_command_queue queue, cl_event *event,
                      const std::function<cl_int(cl_event *)> &enqueue);

/// Judges the watched launches that have ended: those of one kernel, or all. It never waits.
void settleLaunches(const KernelHistory *only = nullptr);

/// An event would keep the queue and its context alive.
void stopWatching(cl_command_queue queue);

/// The references that the layer holds to it.
cl_uint countWatches(cl_event event);

/// The suspect for a failure that shows in no event that the layer sees.
inline std::atomic<Trial *> lastLaunched = nullptr;

[[gnu::always_inline]] inline void noteLast(Trial &trial) {
  // Threads that only read share the cache line.
  if (lastLaunched.load(std::memory_order_relaxed) != &trial)
    lastLaunched.store(&trial, std::memory_order_release);
}

/// For an event that the program has been given.
void noteLaunch(cl_event event, Trial &trial);

/// Names the failure, if that is the event of a launch that has failed.
void checkLaunch(cl_event event);
/// The same for the last time, before the program releases it.
void forgetLaunch(cl_event event);

/// The calls after which a program may know that a launch has ended.
void interceptWaits(cl_icd_dispatch &table);

} // namespace clfold::layer
