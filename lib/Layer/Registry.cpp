#include "Registry.h"

namespace clfold::layer {

std::shared_ptr<const Recipe> ProgramState::recipeFor(cl_device_id device) const {
  for (; device;
       device = valueOf<cl_device_id>(next.clGetDeviceInfo, device, CL_DEVICE_PARENT_DEVICE))
    if (auto found = recipes.find(device); found != recipes.end())
      return found->second;
  return nullptr;
}

Table<cl_program, ProgramState> &programs() {
  static auto &table = *new Table<cl_program, ProgramState>;
  return table;
}

Table<cl_kernel, KernelState> &kernels() {
  static auto &table = *new Table<cl_kernel, KernelState>;
  return table;
}

} // namespace clfold::layer
