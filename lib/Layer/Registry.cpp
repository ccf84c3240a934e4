#include "Registry.h"

#include "Headers.h"

namespace clfold::layer {
namespace {

// Made as the layer is loaded, so that no launch has to ask whether they exist.
auto &programTable = *new Table<cl_program, ProgramState>;
auto &kernelTable = *new Table<cl_kernel, KernelState>;

} // namespace

bool Recipe::mentions(std::span<const char *const> words) const {
  auto holdsOne = [&](const std::string &text) {
    return std::ranges::any_of(
        words, [&](std::string_view word) { return text.find(word) != std::string::npos; });
  };
  return std::ranges::any_of(units, holdsOne) || std::ranges::any_of(headers, holdsOne, readHeader);
}

std::shared_ptr<const Recipe> ProgramState::recipeFor(cl_device_id device) const {
  for (; device;
       device = valueOf<cl_device_id>(next.clGetDeviceInfo, device, CL_DEVICE_PARENT_DEVICE))
    if (auto found = recipes.find(device); found != recipes.end())
      return found->second;
  return nullptr;
}

Table<cl_program, ProgramState> &programs() { return programTable; }

Table<cl_kernel, KernelState> &kernels() { return kernelTable; }

} // namespace clfold::layer
