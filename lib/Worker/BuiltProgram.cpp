#include "BuiltProgram.h"

#include "Query.h"

#include <array>

namespace clfold {

BuiltProgram::BuiltProgram(const OpenDevice &device, ProgramSource source)
    : device(device.id), builtFrom(std::move(source)) {
  const char *text = builtFrom.text.c_str();
  size_t length = builtFrom.text.size();
  program = createOwned("creating the program", clCreateProgramWithSource, device.context.get(), 1,
                        &text, &length);
  // The parameters' kinds let a launch refuse an argument that would crash the driver.
  std::string options = implements(device.info, "1.2") ? "-cl-kernel-arg-info " : "";
  options += builtFrom.options;
  cl_int status = clBuildProgram(program.get(), 1, &device.id, options.c_str(), nullptr, nullptr);
  if (status != CL_SUCCESS) {
    std::string reasons = log();
    throw BuildError(status, "the build", reasons.empty() ? "" : "\n" + reasons);
  }
}

std::string BuiltProgram::log() const {
  std::string text =
      queryString(clGetProgramBuildInfo, program.get(), device, CL_PROGRAM_BUILD_LOG);
  text.erase(text.find_last_not_of(" \n") + 1);
  return text;
}

std::vector<std::string> BuiltProgram::kernelNames() const {
  return splitNames(queryString(clGetProgramInfo, program.get(), CL_PROGRAM_KERNEL_NAMES), ';');
}

Owned<cl_kernel> BuiltProgram::createKernel(const std::string &name) const {
  cl_int status = CL_SUCCESS;
  Owned<cl_kernel> kernel(clCreateKernel(program.get(), name.c_str(), &status));
  if (status == CL_SUCCESS)
    return kernel;
  std::string known;
  if (status == CL_INVALID_KERNEL_NAME)
    for (const std::string &other : kernelNames())
      known.append(known.empty() ? "; the source has " : ", ").append(other);
  throw DriverError(status, "creating the kernel '" + name + "'", known);
}

KernelInfo describeKernel(cl_kernel kernel, cl_device_id device) {
  auto get = clGetKernelWorkGroupInfo;
  KernelInfo info;
  info.name = queryString(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
  info.maxWorkGroupSize = queryValue<size_t>(get, kernel, device, CL_KERNEL_WORK_GROUP_SIZE);
  info.localMemoryBytes = queryValue<cl_ulong>(get, kernel, device, CL_KERNEL_LOCAL_MEM_SIZE);
  auto required =
      queryValue<std::array<size_t, 3>>(get, kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
  if (required[0] != 0)
    info.requiredSize = Extents(required.begin(), required.end());
  return info;
}

} // namespace clfold
