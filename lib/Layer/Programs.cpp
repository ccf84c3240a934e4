// Remembers the source and the options of each program that is built, compiled or linked.
#include "Compiler.h"
#include "Headers.h"
#include "LibraryCaches.h"
#include "Settings.h"
#include "Substitutes.h"

#include <cstring>
#include <filesystem>
#include <span>
#include <utility>

namespace clfold::layer {
namespace {

using Notify = void(CL_CALLBACK *)(cl_program, void *);

cl_program CL_API_CALL createWithSource(cl_context context, cl_uint count, const char **strings,
                                        const size_t *lengths, cl_int *status) noexcept {
  cl_program program = next.clCreateProgramWithSource(context, count, strings, lengths, status);
  if (!program)
    return program;
  auto state = std::make_shared<ProgramState>();
  state->text.emplace();
  for (cl_uint at = 0; at < count; ++at) {
    std::string_view part =
        lengths && lengths[at] ? std::string_view(strings[at], lengths[at]) : strings[at];
    // Hosts often count the terminator in.
    state->text->append(part.substr(0, part.find('\0')));
  }
  state->text = withoutPyOpenCLSalt(std::move(*state->text));
  programs().add(program, std::move(state));
  return program;
}

std::vector<cl_device_id> devicesOf(cl_program program, cl_uint count,
                                    const cl_device_id *devices) {
  return devices ? std::vector(devices, devices + count)
                 : listOf<cl_device_id>(next.clGetProgramInfo, program, CL_PROGRAM_DEVICES);
}

/// The arguments that clBuildProgram, clCompileProgram and clLinkProgram share.
struct Order {
  cl_uint count;
  const cl_device_id *devices;
  const char *options;
  Notify notify;
  void *data;

  /// The driver is to report mistakes in these.
  bool isSound() const { return !count == !devices && (notify || !data); }
};

/// VC4CL answers a build with the code of the stage that has failed.
bool blamesSource(cl_int status) {
  return status == CL_BUILD_PROGRAM_FAILURE || status == CL_COMPILE_PROGRAM_FAILURE ||
         status == CL_LINK_PROGRAM_FAILURE;
}

/// `askDriver` takes a callback and its data.
template <class Ask>
cl_int buildOrSubstitute(const Making &making, cl_program program, const Order &order,
                         Ask askDriver) {
  if (order.notify && !mayNeedSubstitute(making)) {
    cl_int status = askDriver(order.notify, order.data);
    if (blamesSource(status))
      repairBuild(making, program, false);
    return status;
  }
  cl_int status = substituteAhead(making) ? CL_SUCCESS : askDriver(nullptr, nullptr);
  if (blamesSource(status) && repairBuild(making, program, true))
    status = CL_SUCCESS;
  if (order.notify && (status == CL_SUCCESS || blamesSource(status)))
    order.notify(program, order.data);
  return status;
}

/// The recipe is there before the driver is asked, since a callback may already create kernels.
template <class Ask>
cl_int withRecipe(cl_program program, const Order &order, Record unit, bool isObject,
                  Ask askDriver) {
  std::shared_ptr<ProgramState> state = programs().find(program);
  if (!state || !order.isSound())
    return askDriver(order.notify, order.data);
  // The driver does not know of a substitute's kernels, and may not be asked at all.
  if (state->kernelCount && (state->substituteHandle || settings().subGroupSize))
    return CL_INVALID_OPERATION;
  Making making{valueOf<cl_context>(next.clGetProgramInfo, program, CL_PROGRAM_CONTEXT), *state,
                devicesOf(program, order.count, order.devices), isObject};
  auto call = [&] { return buildOrSubstitute(making, program, order, askDriver); };
  if (!state->text)
    return making.isObject ? askDriver(order.notify, order.data) : call();
  const char *options = order.options;
  std::string encoded =
      unit.add("text", *state->text).add("options", options ? options : "").encode();
  std::error_code ignored;
  bool mayInclude = encoded.find("include") != std::string::npos;
  auto recipe = std::make_shared<Recipe>(Recipe{{std::move(encoded)}, "", "", now()});
  if (mayInclude) {
    recipe->folder = std::filesystem::current_path(ignored).string();
    recipe->headers = findHeaders(*state->text, options ? options : "", recipe->folder);
  }

  std::unique_lock lock(state->guard);
  auto oldRecipes = state->recipes;
  auto oldKnowledge = std::exchange(state->knowledge, {});
  cl_program oldSubstitute = state->substituteHandle.exchange(nullptr);
  cl_device_id oldDevice = state->substitutedFor.exchange(nullptr);
  for (cl_device_id device : making.devices)
    state->recipes[device] = recipe;
  lock.unlock();
  cl_int status = call();
  if (status != CL_SUCCESS) {
    lock.lock();
    state->recipes = std::move(oldRecipes);
    state->knowledge = std::move(oldKnowledge);
    // Any other error leaves the program as it was.
    if (!blamesSource(status)) {
      state->substituteHandle = oldSubstitute;
      state->substitutedFor = oldDevice;
    }
  }
  return status;
}

cl_int CL_API_CALL build(cl_program program, cl_uint count, const cl_device_id *devices,
                         const char *options, Notify notify, void *data) noexcept {
  return withRecipe(program, {count, devices, options, notify, data}, {}, false,
                    [&](Notify callback, void *given) {
                      return next.clBuildProgram(program, count, devices, options, callback, given);
                    });
}

cl_int CL_API_CALL compile(cl_program program, cl_uint count, const cl_device_id *devices,
                           const char *options, cl_uint headerCount, const cl_program *headers,
                           const char **names, Notify notify, void *data) noexcept {
  Record unit;
  for (cl_uint at = 0; headers && names && at < headerCount; ++at)
    if (std::shared_ptr<ProgramState> header = programs().find(headers[at]);
        header && header->text && names[at])
      unit.add("header", Record().add("name", names[at]).add("text", *header->text).encode());
  return withRecipe(program, {count, devices, options, notify, data}, std::move(unit), true,
                    [&](Notify callback, void *given) {
                      return next.clCompileProgram(program, count, devices, options, headerCount,
                                                   headers, names, callback, given);
                    });
}

/// Null unless every input has its source, and all of them looked for headers in one place.
std::shared_ptr<const Recipe> joinRecipes(cl_device_id device, std::span<const cl_program> inputs,
                                          const char *options) {
  Recipe joined{{}, options ? options : "", "", UINT64_MAX};
  for (cl_program input : inputs) {
    std::shared_ptr<ProgramState> state = programs().find(input);
    std::shared_ptr<const Recipe> part =
        state ? (std::scoped_lock(state->guard), state->recipeFor(device)) : nullptr;
    if (!part || (!part->folder.empty() && !joined.folder.empty() && part->folder != joined.folder))
      return nullptr;
    joined.units.insert(joined.units.end(), part->units.begin(), part->units.end());
    joined.headers.insert(joined.headers.end(), part->headers.begin(), part->headers.end());
    joined.linkOptions += " " + part->linkOptions;
    joined.isPlaceholder |= part->isPlaceholder;
    joined.folder = std::max(joined.folder, part->folder);
    joined.builtAt = std::min(joined.builtAt, part->builtAt);
  }
  return std::make_shared<const Recipe>(std::move(joined));
}

/// A link's callback may see the new program, and create its kernels, before the call returns.
struct PendingLink {
  std::shared_ptr<ProgramState> state = std::make_shared<ProgramState>();
  Notify notify = nullptr;
  void *data = nullptr;
  std::once_flag isAdded;

  void add(cl_program program) {
    if (program)
      std::call_once(isAdded, [&] { programs().add(program, std::move(state)); });
  }
};

void CL_CALLBACK finishLink(cl_program program, void *data) {
  std::unique_ptr<std::shared_ptr<PendingLink>> pending(
      static_cast<std::shared_ptr<PendingLink> *>(data));
  (*pending)->add(program);
  (*pending)->notify(program, (*pending)->data);
}

bool isPlaceholder(cl_program program) {
  std::shared_ptr<ProgramState> state = programs().find(program);
  return state && (std::scoped_lock(state->guard),
                   std::ranges::any_of(state->recipes, [](const auto &entry) {
                     return entry.second && entry.second->isPlaceholder;
                   }));
}

/// Links without a callback. Where the result is a substitute, or a library that waits for one, the
/// driver links a placeholder, so that there is a handle.
cl_program linkOrSubstitute(const Making &making, const Order &order,
                            std::span<const cl_program> inputs, cl_int &status) {
  auto link = [&](std::span<const cl_program> objects) {
    return next.clLinkProgram(making.context, order.count, order.devices, order.options,
                              objects.size(), objects.data(), nullptr, nullptr, &status);
  };
  if (std::ranges::none_of(inputs, isPlaceholder)) {
    cl_program program = link(inputs);
    if (status != CL_LINK_PROGRAM_FAILURE || making.isObject || !repairBuild(making, program, true))
      return program;
    if (program)
      next.clReleaseProgram(program);
  } else if (!making.program.recipes[making.devices.front()]) {
    tell(Event::Refused, "a program cannot be linked: clfold provides functions for one of its "
                         "parts, and another has no source, or was compiled in another folder");
    status = CL_LINK_PROGRAM_FAILURE;
    return nullptr;
  } else if (!making.isObject && !substituteAhead(making)) {
    status = CL_LINK_PROGRAM_FAILURE;
    return nullptr;
  }
  std::string ignored;
  Owned<cl_program> placeholder = compilePlaceholder(making, ignored);
  return link(std::array{placeholder.get()});
}

cl_program CL_API_CALL linkProgram(cl_context context, cl_uint count, const cl_device_id *devices,
                                   const char *options, cl_uint inputCount,
                                   const cl_program *inputs, Notify notify, void *data,
                                   cl_int *status) noexcept {
  Order order{count, devices, options, notify, data};
  auto pending = std::make_shared<PendingLink>();
  pending->notify = notify;
  pending->data = data;
  std::shared_ptr<ProgramState> state = pending->state;
  Making making{context, *state, {}, options && std::strstr(options, "-create-library")};
  if (context && inputs && inputCount && order.isSound())
    making.devices = devices
                         ? std::vector(devices, devices + count)
                         : listOf<cl_device_id>(next.clGetContextInfo, context, CL_CONTEXT_DEVICES);
  if (making.devices.empty())
    return next.clLinkProgram(context, count, devices, options, inputCount, inputs, notify, data,
                              status);
  std::span all(inputs, inputCount);
  for (cl_device_id device : making.devices)
    state->recipes[device] = joinRecipes(device, all, options);
  cl_int own = CL_SUCCESS;
  status = status ? status : &own;
  if (!notify || mayNeedSubstitute(making) || std::ranges::any_of(all, isPlaceholder)) {
    cl_program program = linkOrSubstitute(making, order, all, *status);
    pending->add(program);
    if (notify && (program || *status == CL_LINK_PROGRAM_FAILURE))
      notify(program, data);
    return program;
  }
  // Drivers differ in whether a failed link calls back, so only the callback may free its data.
  cl_program program =
      next.clLinkProgram(context, count, devices, options, inputCount, inputs, finishLink,
                         std::make_unique<decltype(pending)>(pending).release(), status);
  pending->add(program);
  if (*status == CL_LINK_PROGRAM_FAILURE)
    repairBuild(making, program, false);
  return program;
}

cl_int CL_API_CALL retainProgram(cl_program program) noexcept {
  programs().retain(program);
  return next.clRetainProgram(program);
}

cl_int CL_API_CALL releaseProgram(cl_program program) noexcept {
  programs().release(program);
  return next.clReleaseProgram(program);
}

} // namespace

void interceptPrograms(cl_icd_dispatch &table) {
  table.clCreateProgramWithSource = createWithSource;
  table.clBuildProgram = build;
  table.clCompileProgram = compile;
  table.clLinkProgram = linkProgram;
  table.clRetainProgram = retainProgram;
  table.clReleaseProgram = releaseProgram;
}

} // namespace clfold::layer
