// Remembers kernels and their arguments, which no query gives back.
#include "Registry.h"

#include <array>
#include <cstring>

namespace clfold::layer {
namespace {

std::shared_ptr<KernelState> addKernel(cl_kernel kernel, cl_program program) {
  auto state = std::make_shared<KernelState>();
  state->program = programs().find(program);
  if (state->program)
    programs().retain(state->programHandle = program);
  else
    state->program = std::make_shared<ProgramState>();
  kernels().add(kernel, state);
  return state;
}

cl_kernel CL_API_CALL createKernel(cl_program program, const char *name, cl_int *status) noexcept {
  cl_kernel kernel = next.clCreateKernel(program, name, status);
  if (kernel)
    addKernel(kernel, program);
  return kernel;
}

cl_int CL_API_CALL createAllKernels(cl_program program, cl_uint room, cl_kernel *created,
                                    cl_uint *countOut) noexcept {
  cl_uint own = 0;
  cl_uint *count = countOut ? countOut : &own;
  cl_int status = next.clCreateKernelsInProgram(program, room, created, count);
  for (cl_uint at = 0; status == CL_SUCCESS && created && at < std::min(room, *count); ++at)
    addKernel(created[at], program);
  return status;
}

cl_kernel CL_API_CALL cloneKernel(cl_kernel original, cl_int *status) noexcept {
  cl_kernel kernel = next.clCloneKernel(original, status);
  std::shared_ptr<KernelState> source = kernel ? kernels().find(original) : nullptr;
  if (!source)
    return kernel;
  std::shared_ptr<KernelState> state = addKernel(kernel, source->programHandle);
  std::scoped_lock lock(source->guard);
  state->clock = source->clock;
  state->hasDeferred = source->hasDeferred.load();
  state->arguments = source->arguments;
  state->executionInfo = source->executionInfo;
  return kernel;
}

cl_int CL_API_CALL retainKernel(cl_kernel kernel) noexcept {
  kernels().retain(kernel);
  return next.clRetainKernel(kernel);
}

cl_int CL_API_CALL releaseKernel(cl_kernel kernel) noexcept {
  if (std::shared_ptr<KernelState> state = kernels().release(kernel))
    programs().release(state->programHandle);
  return next.clReleaseKernel(kernel);
}

/// Runs `change` on the argument that `find` gives, if the driver has accepted the same change.
template <class Find, class Change>
cl_int record(cl_int status, KernelState *state, Find find, Change change) {
  if (state && status == CL_SUCCESS) {
    KernelArgument &argument = find(*state);
    argument.stamp = ++state->clock;
    argument.isDeferred = false;
    change(argument);
  }
  return status;
}

/// Once the program has the address of a vendor's function that may read a kernel's arguments.
std::atomic<bool> mayBeBypassed = false;

auto argumentAt(cl_uint index) {
  return [index](KernelState &state) -> KernelArgument & {
    if (index >= state.arguments.size()) [[unlikely]]
      state.arguments.resize(size_t{index} + 1);
    return state.arguments[index];
  };
}

/// The usual sizes take one move, and no call.
void copyValue(void *to, const void *from, size_t size) {
  if (size == sizeof(cl_uint))
    std::memcpy(to, from, sizeof(cl_uint));
  else if (size == sizeof(cl_ulong))
    std::memcpy(to, from, sizeof(cl_ulong));
  else
    std::memcpy(to, from, size);
}

auto storing(size_t size, const void *value) {
  return [=](KernelArgument &argument) {
    argument.size = size;
    argument.isNull = !value;
    argument.setPointer = nullptr;
    if (size_t bytes = value ? size : 0; argument.bytes.size() != bytes) [[unlikely]]
      argument.bytes.resize(bytes);
    if (value)
      copyValue(argument.bytes.data(), value, size);
  };
}

cl_int CL_API_CALL setArgument(cl_kernel kernel, cl_uint index, size_t size,
                               const void *value) noexcept {
  KernelState *state = kernels().peek(kernel);
  // The size of local memory always goes to the kernel, whose queries depend on it.
  StandIn *standIn = state && value && !mayBeBypassed.load(std::memory_order_relaxed)
                         ? state->current.load(std::memory_order_acquire)
                         : nullptr;
  cl_int status = next.clSetKernelArg(standIn ? standIn->kernel.get() : kernel, index, size, value);
  return record(status, state, argumentAt(index), [&](KernelArgument &argument) {
    if (standIn) {
      uint64_t now = argument.stamp;
      argument.isDeferred = true;
      state->hasDeferred.store(true, std::memory_order_release);
      if (standIn->stamp.load(std::memory_order_relaxed) + 1 == now)
        standIn->stamp.store(now, std::memory_order_relaxed);
    }
    storing(size, value)(argument);
  });
}

cl_int CL_API_CALL setExecutionInfo(cl_kernel kernel, cl_kernel_exec_info name, size_t size,
                                    const void *value) noexcept {
  return record(
      next.clSetKernelExecInfo(kernel, name, size, value), kernels().peek(kernel),
      [&](KernelState &state) -> KernelArgument & { return state.executionInfo[name]; },
      storing(size, value));
}

cl_int setPointerWith(KernelArgument::PointerSetter setter, cl_kernel kernel, cl_uint index,
                      const void *pointer) {
  return record(setter(kernel, index, pointer), kernels().peek(kernel), argumentAt(index),
                [&](KernelArgument &argument) {
                  argument.setPointer = setter;
                  argument.pointer = pointer;
                });
}

cl_int CL_API_CALL setSharedPointer(cl_kernel kernel, cl_uint index, const void *pointer) noexcept {
  return setPointerWith(next.clSetKernelArgSVMPointer, kernel, index, pointer);
}

// Vendors' functions are called through their addresses, past every layer. Each one that sets an
// argument gets a slot, since an unseen argument would leave a stand-in with an older value.
constexpr size_t slotCount = 8;
std::array<std::atomic<KernelArgument::PointerSetter>, slotCount> vendorSetters;

template <size_t Slot>
cl_int CL_API_CALL setVendorPointer(cl_kernel kernel, cl_uint index, const void *pointer) noexcept {
  return setPointerWith(vendorSetters[Slot], kernel, index, pointer);
}

template <size_t... Slots>
void *wrapVendorSetter(void *address, std::string_view name, std::index_sequence<Slots...>) {
  if (!address ||
      (name != "clSetKernelArgMemPointerINTEL" && name != "clSetKernelArgSVMPointerARM" &&
       (name != "clSetKernelArgDevicePointerEXT" || sizeof(void *) != sizeof(cl_ulong)))) {
    if (address && name.find("NDRangeKernel") != std::string_view::npos)
      mayBeBypassed = true;
    return address;
  }
  auto setter = reinterpret_cast<KernelArgument::PointerSetter>(address);
  constexpr std::array<KernelArgument::PointerSetter, slotCount> wrappers{
      setVendorPointer<Slots>...};
  for (size_t slot = 0; slot < slotCount; ++slot)
    if (KernelArgument::PointerSetter held = nullptr;
        vendorSetters[slot].compare_exchange_strong(held, setter) || held == setter)
      return reinterpret_cast<void *>(wrappers[slot]);
  return address;
}

void *CL_API_CALL findExtension(const char *name) noexcept {
  return wrapVendorSetter(next.clGetExtensionFunctionAddress(name), name ? name : "",
                          std::make_index_sequence<slotCount>());
}

void *CL_API_CALL findPlatformExtension(cl_platform_id platform, const char *name) noexcept {
  return wrapVendorSetter(next.clGetExtensionFunctionAddressForPlatform(platform, name),
                          name ? name : "", std::make_index_sequence<slotCount>());
}

} // namespace

cl_int KernelState::passEachDeferred(cl_kernel kernel) {
  std::scoped_lock lock(guard);
  for (cl_uint index = 0; index < arguments.size(); ++index) {
    KernelArgument &argument = arguments[index];
    if (cl_int status = argument.isDeferred ? next.clSetKernelArg(kernel, index, argument.size,
                                                                  argument.bytes.data())
                                            : CL_SUCCESS)
      return status;
    argument.isDeferred = false;
  }
  hasDeferred = false;
  return CL_SUCCESS;
}

void interceptKernels(cl_icd_dispatch &table) {
  table.clCreateKernel = createKernel;
  table.clCreateKernelsInProgram = createAllKernels;
  table.clCloneKernel = cloneKernel;
  table.clRetainKernel = retainKernel;
  table.clReleaseKernel = releaseKernel;
  table.clSetKernelArg = setArgument;
  table.clSetKernelArgSVMPointer = setSharedPointer;
  table.clSetKernelExecInfo = setExecutionInfo;
  table.clGetExtensionFunctionAddress = findExtension;
  table.clGetExtensionFunctionAddressForPlatform = findPlatformExtension;
}

} // namespace clfold::layer
