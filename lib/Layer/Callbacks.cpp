#include "Callbacks.h"

#include "Events.h"
#include "LateFailures.h"

#include <utility>

namespace clfold::layer {
namespace {

thread_local bool isCalledBack = false;

void startCallback(cl_event event, cl_int state) {
  if (state < CL_COMPLETE)
    checkLaunch(event);
}
void startCallback(auto...) {}

void finishCallback(cl_event event, cl_int) { releaseStart(event); }
void finishCallback(auto...) {}

/// The program's function and data, for a callback that the driver makes once.
template <class... Given> struct Callback {
  using Function = void(CL_CALLBACK *)(Given..., void *);

  Function function;
  void *data;

  static void CL_CALLBACK call(Given... given, void *self) {
    std::unique_ptr<Callback> callback(static_cast<Callback *>(self));
    bool wasCalledBack = std::exchange(isCalledBack, true);
    startCallback(given...);
    callback->function(given..., callback->data);
    isCalledBack = wasCalledBack;
    finishCallback(given...);
  }

  /// `set` hands a function and its data to the driver.
  template <class Set> static cl_int watch(Function function, void *data, Set set) {
    if (!function)
      return set(function, data);
    auto *callback = new Callback{function, data};
    cl_int status = set(call, callback);
    if (status != CL_SUCCESS)
      delete callback;
    return status;
  }
};

using EventCallback = Callback<cl_event, cl_int>;
using MemoryCallback = Callback<cl_mem>;
using FreeCallback = Callback<cl_command_queue, cl_uint, void **>;

cl_int CL_API_CALL setEventCallback(cl_event event, cl_int state, EventCallback::Function function,
                                    void *data) noexcept {
  retainStart(event);
  cl_int status = EventCallback::watch(function, data, [&](auto... callback) {
    return next.clSetEventCallback(event, state, callback...);
  });
  if (status != CL_SUCCESS || !function)
    releaseStart(event);
  return status;
}

cl_int CL_API_CALL setMemoryCallback(cl_mem memory, MemoryCallback::Function function,
                                     void *data) noexcept {
  return MemoryCallback::watch(function, data, [&](auto... callback) {
    return next.clSetMemObjectDestructorCallback(memory, callback...);
  });
}

cl_int CL_API_CALL enqueueFree(cl_command_queue queue, cl_uint count, void **pointers,
                               FreeCallback::Function function, void *data, cl_uint waitCount,
                               const cl_event *waitList, cl_event *event) noexcept {
  return FreeCallback::watch(function, data, [&](auto... callback) {
    return next.clEnqueueSVMFree(queue, count, pointers, callback..., waitCount, waitList, event);
  });
}

} // namespace

bool isInCallback() { return isCalledBack; }

void interceptCallbacks(cl_icd_dispatch &table) {
  table.clSetEventCallback = setEventCallback;
  table.clSetMemObjectDestructorCallback = setMemoryCallback;
  table.clEnqueueSVMFree = enqueueFree;
}

} // namespace clfold::layer
