// The OpenCL API with owned handles, named errors and typed queries.
#pragma once

#include "DriverLibrary.h"
#include "clfold/Launch/KernelLaunch.h"

#include <memory>
#include <type_traits>

namespace clfold {

/// A name such as "CL_INVALID_WORK_GROUP_SIZE".
std::string statusName(cl_int status);

class DriverError : public LaunchError {
public:
  /// Reads "ACTION failed with STATUS", followed by `details`.
  DriverError(cl_int status, const std::string &action, const std::string &details = "")
      : LaunchError(action + " failed with " + statusName(status) + details), status(status) {}
  DriverError(const std::string &message, cl_int status) : LaunchError(message), status(status) {}

  cl_int status;
};

class BuildError : public DriverError {
public:
  using DriverError::DriverError;
};

inline void check(cl_int status, const std::string &action) {
  if (status != CL_SUCCESS)
    throw DriverError(status, action);
}

struct Release {
  void operator()(cl_context context) const { clReleaseContext(context); }
  void operator()(cl_command_queue queue) const { clReleaseCommandQueue(queue); }
  void operator()(cl_program program) const { clReleaseProgram(program); }
  void operator()(cl_kernel kernel) const { clReleaseKernel(kernel); }
  void operator()(cl_mem memory) const { clReleaseMemObject(memory); }
  void operator()(cl_sampler sampler) const { clReleaseSampler(sampler); }
  void operator()(cl_event event) const { clReleaseEvent(event); }
};

template <typename Handle> using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

/// Calls a clCreate function, whose last parameter receives the status.
template <typename Create, typename... Arguments>
auto createOwned(const std::string &action, Create create, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  auto handle = create(arguments..., &status);
  check(status, action);
  return Owned<decltype(handle)>(handle);
}

/// These three call a clGet...Info function. `keys` are its parameters before the size.
template <typename Value, typename Get, typename... Keys> Value queryValue(Get get, Keys... keys) {
  Value value{};
  check(get(keys..., sizeof(value), &value, nullptr), "querying the driver");
  return value;
}

template <typename Element, typename Get, typename... Keys>
std::vector<Element> queryArray(Get get, Keys... keys) {
  size_t bytes = 0;
  check(get(keys..., 0, nullptr, &bytes), "querying the driver");
  std::vector<Element> elements(bytes / sizeof(Element));
  if (!elements.empty())
    check(get(keys..., bytes, elements.data(), nullptr), "querying the driver");
  return elements;
}

template <typename Get, typename... Keys> std::string queryString(Get get, Keys... keys) {
  std::vector<char> text = queryArray<char>(get, keys...);
  text.push_back('\0');
  return text.data();
}

/// Splits a list of names from the driver, dropping empty ones.
std::vector<std::string> splitNames(const std::string &list, char separator);

} // namespace clfold
