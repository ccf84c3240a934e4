#include "Gaps.h"

#include "Driver.h"
#include "clfold/Layer/Functions.h"

#include <type_traits>

namespace clfold::layer {
namespace {

void reportMissing(cl_int *status) {
  if (status)
    *status = CL_INVALID_OPERATION;
}
void reportMissing(auto) {}

template <class Result, class... Given> Result CL_API_CALL refuseCall(Given... given) {
  if constexpr (std::is_same_v<Result, cl_int>)
    return CL_INVALID_OPERATION;
  else {
    (reportMissing(given), ...);
    return Result();
  }
}

template <class Result, class... Given> void fillGap(Result(CL_API_CALL *&entry)(Given...)) {
  if (!entry)
    entry = refuseCall<Result, Given...>;
}

/// A vendor's library need not export an extension's function, as loaders do.
cl_int CL_API_CALL askSubGroupExtension(cl_kernel kernel, cl_device_id device,
                                        cl_kernel_sub_group_info name, size_t inputBytes,
                                        const void *input, size_t room, void *value,
                                        size_t *sizeOut) {
  auto *platform =
      valueOf<cl_platform_id>(next.clGetDeviceInfo, deviceFor(kernel, device), CL_DEVICE_PLATFORM);
  auto ask = reinterpret_cast<decltype(next.clGetKernelSubGroupInfoKHR)>(
      next.clGetExtensionFunctionAddressForPlatform(platform, "clGetKernelSubGroupInfoKHR"));
  return ask ? ask(kernel, device, name, inputBytes, input, room, value, sizeOut)
             : CL_INVALID_OPERATION;
}

} // namespace

void fillGaps() {
  if (!next.clGetKernelSubGroupInfoKHR)
    next.clGetKernelSubGroupInfoKHR = askSubGroupExtension;
#define CLFOLD_FILL(name) fillGap(next.name);
  CLFOLD_FOR_EACH_FUNCTION(CLFOLD_FILL)
#undef CLFOLD_FILL
}

} // namespace clfold::layer
