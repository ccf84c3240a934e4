// A source built for one device.
#pragma once

#include "OpenCL.h"
#include "clfold/Device/Messages.h"

namespace clfold {

/// A device that is ready for work.
struct OpenDevice {
  cl_device_id id = nullptr;
  DeviceInfo info;
  Owned<cl_context> context;
  Owned<cl_command_queue> queue; ///< In order, with profiling.
};

class BuiltProgram {
public:
  /// Throws an error that holds the build log if the source does not build.
  BuiltProgram(const OpenDevice &device, ProgramSource source);

  const ProgramSource &source() const { return builtFrom; }
  std::string log() const;
  std::vector<std::string> kernelNames() const;
  Owned<cl_kernel> createKernel(const std::string &name) const;

private:
  cl_device_id device;
  ProgramSource builtFrom;
  Owned<cl_program> program;
};

KernelInfo describeKernel(cl_kernel kernel, cl_device_id device);

} // namespace clfold
