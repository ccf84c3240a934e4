#include "RunKernel.h"

#include "Query.h"

namespace clfold {
namespace {

using Kind = Argument::Kind;

std::string kindName(Kind kind) {
  if (kind == Kind::Value)
    return "a value";
  return kind == Kind::Buffer ? "a buffer" : "local memory";
}

Kind kindInAddressSpace(cl_kernel_arg_address_qualifier space) {
  if (space == CL_KERNEL_ARG_ADDRESS_PRIVATE)
    return Kind::Value;
  return space == CL_KERNEL_ARG_ADDRESS_LOCAL ? Kind::Local : Kind::Buffer;
}

/// Drivers take any eight bytes for a handle, and crash later.
void checkParameter(cl_kernel kernel, cl_uint index, const Argument &argument) {
  cl_kernel_arg_address_qualifier space = 0;
  if (clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof(space), &space,
                         nullptr) != CL_SUCCESS)
    return;
  std::string name = queryString(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_NAME);
  std::string type = queryString(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
  std::string subject = "parameter " + std::to_string(index) + " (" + type + " " + name + ")";
  Kind kind = kindInAddressSpace(space);
  if (!argument.name.empty() && argument.name != name)
    throw LaunchError(subject + " is named '" + argument.name + "' in the launch");
  if (type == "sampler_t" || (kind == Kind::Buffer && !type.ends_with('*') &&
                              type.starts_with("image") && type.ends_with("_t")))
    throw LaunchError(subject + " is an image or a sampler, which a launch cannot describe");
  if (argument.kind != kind)
    throw LaunchError(subject + " takes " + kindName(kind) + ", but the launch gives " +
                      kindName(argument.kind));
}

struct Buffer {
  Owned<cl_mem> memory;
  const Bytes *initial;
};

std::vector<Buffer> setArguments(const OpenDevice &device, cl_kernel kernel,
                                 const KernelLaunch &launch) {
  auto count = queryValue<cl_uint>(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
  if (count != launch.arguments.size())
    throw LaunchError("the kernel '" + launch.kernel + "' takes " + std::to_string(count) +
                      " arguments, but the launch gives " +
                      std::to_string(launch.arguments.size()));
  std::vector<Buffer> buffers;
  for (cl_uint index = 0; index < count; ++index) {
    const Argument &argument = launch.arguments[index];
    if (implements(device.info, "1.2"))
      checkParameter(kernel, index, argument);
    size_t size = argument.kind == Kind::Local ? argument.localBytes : argument.data.size();
    std::string action =
        "passing " + std::to_string(size) + " bytes as argument " + std::to_string(index);
    if (argument.kind != Kind::Buffer) {
      const void *value = argument.kind == Kind::Local ? nullptr : argument.data.data();
      check(clSetKernelArg(kernel, index, size, value), action);
      continue;
    }
    buffers.push_back({createOwned(action, clCreateBuffer, device.context.get(), CL_MEM_READ_WRITE,
                                   size, nullptr),
                       &argument.data});
    cl_mem memory = buffers.back().memory.get();
    check(clSetKernelArg(kernel, index, sizeof(cl_mem), static_cast<const void *>(&memory)),
          action);
  }
  return buffers;
}

/// The limits that most often explain a rejected launch.
std::string explainRejection(cl_int status, const DeviceInfo &device, const KernelInfo &kernel) {
  if (status == CL_INVALID_WORK_GROUP_SIZE || status == CL_INVALID_WORK_ITEM_SIZE)
    return "; the device allows this kernel " + std::to_string(kernel.maxWorkGroupSize) +
           " work-items per group, within " + formatExtents(device.maxWorkItemSizes);
  return "";
}

/// Returns the kernel's time in nanoseconds.
uint64_t runOnce(const OpenDevice &device, cl_kernel kernel, const KernelInfo &info,
                 const Geometry &geometry) {
  auto sizes = [](const Extents &extents) {
    std::vector<size_t> result(extents.begin(), extents.end());
    if (Extents(result.begin(), result.end()) != extents)
      throw LaunchError(formatExtents(extents) + " does not fit this machine's size_t");
    return result;
  };
  cl_event event = nullptr;
  cl_int status = clEnqueueNDRangeKernel(
      device.queue.get(), kernel, geometry.globalSize.size(), sizes(geometry.globalOffset).data(),
      sizes(geometry.globalSize).data(), sizes(geometry.localSize).data(), 0, nullptr, &event);
  if (status != CL_SUCCESS)
    throw DriverError(
        status, "launching '" + info.name + "' in groups of " + formatExtents(geometry.localSize),
        explainRejection(status, device.info, info));
  Owned<cl_event> owner(event);
  check(clWaitForEvents(1, &event), "running '" + info.name + "'");
  return queryValue<cl_ulong>(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END) -
         queryValue<cl_ulong>(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START);
}

} // namespace

LaunchResponse runKernel(const OpenDevice &device, const Program &program,
                         const KernelLaunch &launch, uint64_t runs) {
  Owned<cl_kernel> kernel = program.createKernel(launch.kernel);
  std::vector<Buffer> buffers = setArguments(device, kernel.get(), launch);
  // Described only now, so that its local memory includes the arguments.
  KernelInfo info = describeKernel(kernel.get(), device.id);
  // PoCL aborts instead of reporting this.
  if (info.localMemoryBytes > device.info.localMemoryBytes)
    throw LaunchError("the kernel '" + info.name + "' needs " +
                      std::to_string(info.localMemoryBytes) +
                      " bytes of local memory, but the device has " +
                      std::to_string(device.info.localMemoryBytes));

  LaunchResponse response;
  response.geometry =
      info.requiredSize ? launch.geometry.withGroupSize(*info.requiredSize) : launch.geometry;
  for (uint64_t run = 0; run < runs; ++run) {
    for (const Buffer &buffer : buffers)
      check(clEnqueueWriteBuffer(device.queue.get(), buffer.memory.get(), CL_TRUE, 0,
                                 buffer.initial->size(), buffer.initial->data(), 0, nullptr,
                                 nullptr),
            "writing a buffer");
    response.nanoseconds.push_back(runOnce(device, kernel.get(), info, response.geometry));
  }
  for (const Buffer &buffer : buffers) {
    Bytes &data = response.buffers.emplace_back(buffer.initial->size(), '\0');
    check(clEnqueueReadBuffer(device.queue.get(), buffer.memory.get(), CL_TRUE, 0, data.size(),
                              data.data(), 0, nullptr, nullptr),
          "reading a buffer");
  }
  return response;
}

} // namespace clfold
