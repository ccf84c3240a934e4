// The entry points that an ICD loader, or the preloaded library, looks for in a layer.
#include "Entry.h"

#include "Driver.h"
#include "Gaps.h"
#include "Settings.h"
#include "clfold/Layer/Environment.h"

#include <atomic>
#include <cstring>

using namespace clfold;
using namespace clfold::layer;

namespace {

/// ocl-icd 2.3.1 cuts the variable in place at the first colon, which children would inherit.
void restoreLayerList() {
  const char *saved = std::getenv(environment::savedLayers);
  const char *current = std::getenv(environment::layers);
  if (saved && current && std::string_view(saved).starts_with(std::string(current) + ":"))
    setenv(environment::layers, saved, 1);
}

/// An address in whoever has started the layer.
std::atomic<const void *> starter = nullptr;

cl_int startLayer(const void *caller, cl_uint entries, const cl_icd_dispatch *below,
                  cl_uint *entriesOut, const cl_icd_dispatch **tableOut) {
  static cl_icd_dispatch table;
  // A second start, by a list that names us twice, would make us call ourselves.
  if (const void *none = nullptr;
      !below || !entriesOut || !tableOut || !starter.compare_exchange_strong(none, caller))
    return CL_INVALID_VALUE;
  *entriesOut = std::min<size_t>(entries, sizeof table / sizeof(void *));
  next = {};
  std::memcpy(&next, below, *entriesOut * sizeof(void *));
  fillGaps();
  table = next;
  for (auto intercept :
       {interceptCallbacks, interceptExtensions, interceptContexts, interceptEvents,
        interceptQueues, interceptPrograms, interceptSubstitutes, interceptBinaries,
        interceptKernels, interceptLimits, interceptSubGroups, interceptLaunches, interceptTiming})
    intercept(table);
  *tableOut = &table;
  restoreLayerList();
  tell(Event::Loaded, "");
  return CL_SUCCESS;
}

} // namespace

extern "C" {

cl_int CL_API_CALL clGetLayerInfo(cl_layer_info name, size_t room, void *value, size_t *sizeOut) {
  static constexpr cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  static constexpr char title[] = "clfold " CLFOLD_VERSION;
  if (name == CL_LAYER_API_VERSION)
    return answerQuery(&version, sizeof version, room, value, sizeOut);
  return name == CL_LAYER_NAME ? answerQuery(title, sizeof title, room, value, sizeOut)
                               : CL_INVALID_VALUE;
}

cl_int CL_API_CALL clInitLayer(cl_uint entries, const cl_icd_dispatch *below, cl_uint *entriesOut,
                               const cl_icd_dispatch **tableOut) {
  return startLayer(__builtin_return_address(0), entries, below, entriesOut, tableOut);
}

/// Khronos's newer loaders skip a layer without these two. No property concerns us.
cl_int CL_API_CALL clInitLayerWithProperties(cl_uint entries, const cl_icd_dispatch *below,
                                             cl_uint *entriesOut, const cl_icd_dispatch **tableOut,
                                             const cl_properties *) {
  return startLayer(__builtin_return_address(0), entries, below, entriesOut, tableOut);
}

cl_int CL_API_CALL clDeinitLayer() {
  starter = nullptr;
  return CL_SUCCESS;
}

const void *clfoldStarter() { return starter; }

} // extern "C"
