#include "Contexts.h"

#include "Events.h"
#include "LateFailures.h"
#include "Scratch.h"

#include <cstring>
#include <mutex>
#include <set>

namespace clfold::layer {
namespace {

struct HiddenReferences {
  std::mutex guard;
  std::multiset<cl_context> contexts;
};

HiddenReferences &hiddenReferences() {
  static auto &all = *new HiddenReferences;
  return all;
}

cl_uint referencesTo(cl_context context) {
  return valueOf<cl_uint>(next.clGetContextInfo, context, CL_CONTEXT_REFERENCE_COUNT);
}

/// Drivers differ in whether the count includes what their own objects hold.
bool countsPrograms(cl_context context) {
  const char *text = "\n";
  Owned<cl_program> probe(next.clCreateProgramWithSource(context, 1, &text, nullptr, nullptr));
  cl_uint withProbe = referencesTo(context);
  probe.reset();
  return referencesTo(context) < withProbe;
}

cl_int CL_API_CALL getContextInfo(cl_context context, cl_context_info name, size_t size,
                                  void *value, size_t *sizeOut) noexcept {
  if (name == CL_CONTEXT_REFERENCE_COUNT)
    dropHiddenObjects(context);
  cl_int status = next.clGetContextInfo(context, name, size, value, sizeOut);
  if (status != CL_SUCCESS || !value || name != CL_CONTEXT_REFERENCE_COUNT)
    return status;
  HiddenReferences &all = hiddenReferences();
  size_t hidden = (std::scoped_lock(all.guard), all.contexts.count(context));
  cl_uint count = 0;
  std::memcpy(&count, value, sizeof count);
  if (hidden && count > hidden && countsPrograms(context)) {
    count -= hidden;
    std::memcpy(value, &count, sizeof count);
  }
  return status;
}

} // namespace

HiddenReference::HiddenReference(cl_context context) : context(context) {
  HiddenReferences &all = hiddenReferences();
  std::scoped_lock lock(all.guard);
  all.contexts.insert(context);
}

HiddenReference::~HiddenReference() {
  HiddenReferences &all = hiddenReferences();
  std::scoped_lock lock(all.guard);
  all.contexts.erase(all.contexts.find(context));
}

void dropHiddenObjects(cl_context context) {
  Scratch::clear(context);
  settleStarts();
  settleLaunches();
}

void interceptContexts(cl_icd_dispatch &table) { table.clGetContextInfo = getContextInfo; }

} // namespace clfold::layer
