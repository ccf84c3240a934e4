// Vendors' functions are called through their addresses, past every layer. One that changes a
// kernel must pass through us, or a stand-in would run without the change.
#include "Settings.h"
#include "SubGroups.h"
#include "Wrappers.h"

namespace clfold::layer {
namespace {

void *wrapSetter(void *address, std::string_view name) {
  if (name == "clSetKernelArgMemPointerINTEL" || name == "clSetKernelArgSVMPointerARM" ||
      (name == "clSetKernelArgDevicePointerEXT" && sizeof(void *) == sizeof(cl_ulong)))
    return Wrappers<KernelArgument::PointerSetter, setPointerWith>::wrap(address);
  if (name == "clSetKernelExecInfoARM")
    return Wrappers<ExecutionInfo::Setter, setExecutionInfoWith>::wrap(address);
  return nullptr;
}

void *follow(void *address, const char *name) {
  if (name && std::string_view(name) == "clGetKernelSubGroupInfoKHR" &&
      (address || settings().subGroupSize))
    return reinterpret_cast<void *>(getSubGroupInfoKhr);
  if (void *wrapper = address && name ? wrapCommandBufferCall(address, name) : nullptr)
    return wrapper;
  if (!address || !name || !std::string_view(name).starts_with("clSetKernel"))
    return address;
  if (void *wrapper = wrapSetter(address, name))
    return wrapper;
  auto text = std::make_unique<std::string>(name);
  if (const std::string *none = nullptr; unfollowedSetter.compare_exchange_strong(none, text.get()))
    std::ignore = text.release();
  return address;
}

void *CL_API_CALL findExtension(const char *name) noexcept {
  return follow(next.clGetExtensionFunctionAddress(name), name);
}

void *CL_API_CALL findPlatformExtension(cl_platform_id platform, const char *name) noexcept {
  return follow(next.clGetExtensionFunctionAddressForPlatform(platform, name), name);
}

} // namespace

void interceptExtensions(cl_icd_dispatch &table) {
  table.clGetExtensionFunctionAddress = findExtension;
  table.clGetExtensionFunctionAddressForPlatform = findPlatformExtension;
}

} // namespace clfold::layer
