#include "Capture.h"

#include "Callbacks.h"
#include "Folds.h"

#include "Settings.h"
#include "clfold/Launch/LaunchFile.h"
#include "clfold/Support/Checksum.h"
#include "clfold/Support/Files.h"

#include <cstring>
#include <set>

#include <unistd.h>

namespace clfold::layer {
namespace {

std::atomic<int> openUserEvents = 0;

cl_event CL_API_CALL createUserEvent(cl_context context, cl_int *status) noexcept {
  cl_event event = next.clCreateUserEvent(context, status);
  openUserEvents += event != nullptr;
  return event;
}

cl_int CL_API_CALL finishUserEvent(cl_event event, cl_int outcome) noexcept {
  cl_int status = next.clSetUserEventStatus(event, outcome);
  openUserEvents -= status == CL_SUCCESS;
  return status;
}

class ArgumentReader {
public:
  ArgumentReader(const Launch &launch, const CaptureBound &bound) : launch(launch), bound(bound) {}

  /// `kinds` has a letter for each parameter, as LayerService.cpp writes them.
  std::vector<Argument> read(const std::string &kinds, const KernelArguments &given) && {
    for (size_t index = 0; index < kinds.size(); ++index) {
      if (index >= given.size() || !given[index].stamp || given[index].setPointer ||
          kinds[index] == '?')
        throw LaunchError("argument " + std::to_string(index) +
                          " is not set, or is of a kind that launch files lack");
      arguments.push_back(read(kinds[index], given[index]));
    }
    return std::move(arguments);
  }

private:
  using Kind = Argument::Kind;

  static void check(cl_int status) {
    if (status != CL_SUCCESS)
      throw LaunchError("reading its memory failed with error " + std::to_string(status));
  }

  template <class Handle> static Handle handleIn(const KernelArgument &given) {
    void *handle = nullptr;
    std::memcpy(static_cast<void *>(&handle), given.bytes.data(),
                std::min(sizeof handle, given.bytes.size()));
    return static_cast<Handle>(handle);
  }

  Argument read(char kind, const KernelArgument &given) {
    if (kind == 'v')
      return {.kind = Kind::Value, .data = given.bytes};
    if (kind == 'l')
      return {.kind = Kind::Local, .localBytes = given.size};
    if (kind == 's')
      return readSampler(handleIn<cl_sampler>(given));
    auto memory = handleIn<cl_mem>(given);
    if (!memory)
      return {.kind = Kind::Null};
    auto parent =
        kind == 'p' ? valueOf<cl_mem>(next.clGetMemObjectInfo, memory, CL_MEM_ASSOCIATED_MEMOBJECT)
                    : nullptr;
    auto [owner, isFirst] = owners.try_emplace(parent ? parent : memory, arguments.size());
    Argument argument = !isFirst      ? Argument{.kind = Kind::Alias, .target = owner->second}
                        : kind == 'p' ? readBuffer(owner->first)
                                      : readImage(memory);
    if (parent)
      argument.window = {valueOf<size_t>(next.clGetMemObjectInfo, memory, CL_MEM_OFFSET),
                         valueOf<size_t>(next.clGetMemObjectInfo, memory, CL_MEM_SIZE)};
    else if (!isFirst && arguments[owner->second].window)
      argument.window = Window{};
    return argument;
  }

  static Argument readSampler(cl_sampler sampler) {
    auto fact = [&](cl_sampler_info name) {
      return valueOf<cl_uint>(next.clGetSamplerInfo, sampler, name);
    };
    return {.kind = Kind::Sampler,
            .sampler = {fact(CL_SAMPLER_NORMALIZED_COORDS) != 0,
                        Sampler::Addressing(fact(CL_SAMPLER_ADDRESSING_MODE)),
                        Sampler::Filter(fact(CL_SAMPLER_FILTER_MODE))}};
  }

  /// The host may be forbidden to read the memory itself, but never a copy.
  template <class Copy> Bytes readCopy(size_t bytes, Copy copy) const {
    bound(bytes);
    cl_int status = CL_SUCCESS;
    Owned<cl_mem> staging(next.clCreateBuffer(
        valueOf<cl_context>(next.clGetCommandQueueInfo, launch.queue, CL_QUEUE_CONTEXT),
        CL_MEM_READ_WRITE, bytes, nullptr, &status));
    check(status);
    cl_event copied = nullptr;
    check(copy(staging.get(), &copied));
    Bytes data(bytes, '\0');
    status = next.clEnqueueReadBuffer(launch.queue, staging.get(), CL_TRUE, 0, bytes, data.data(),
                                      1, &copied, nullptr);
    next.clReleaseEvent(copied);
    check(status);
    return data;
  }

  Argument readBuffer(cl_mem buffer) const {
    auto bytes = valueOf<size_t>(next.clGetMemObjectInfo, buffer, CL_MEM_SIZE);
    return {.kind = Kind::Buffer, .data = readCopy(bytes, [&](cl_mem to, cl_event *done) {
                                    return next.clEnqueueCopyBuffer(launch.queue, buffer, to, 0, 0,
                                                                    bytes, launch.waitCount,
                                                                    launch.waitList, done);
                                  })};
  }

  Argument readImage(cl_mem memory) const {
    auto format = valueOf<cl_image_format>(next.clGetImageInfo, memory, CL_IMAGE_FORMAT);
    Image image{
        Image::Type(valueOf<cl_mem_object_type>(next.clGetMemObjectInfo, memory, CL_MEM_TYPE)),
        {},
        Image::Order(format.image_channel_order),
        Image::Channel(format.image_channel_data_type)};
    for (cl_image_info name :
         {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH, CL_IMAGE_ARRAY_SIZE})
      if (auto extent = valueOf<size_t>(next.clGetImageInfo, memory, name);
          extent && image.size.size() < extentCount(image.type))
        image.size.push_back(extent);
    std::array<size_t, dimensionCount> origin{};
    std::array<size_t, dimensionCount> region{1, 1, 1};
    std::ranges::copy(image.size, region.begin());
    return {.kind = Kind::Image,
            .data = readCopy(image.bytes(),
                             [&](cl_mem to, cl_event *done) {
                               return next.clEnqueueCopyImageToBuffer(
                                   launch.queue, memory, to, origin.data(), region.data(), 0,
                                   launch.waitCount, launch.waitList, done);
                             }),
            .image = image};
  }

  const Launch &launch;
  const CaptureBound &bound;
  std::vector<Argument> arguments;
  std::map<cl_mem, size_t> owners;
};

Geometry geometryOf(const Launch &launch, KernelState &state) {
  // Where the driver chooses the size, any will do.
  constexpr uint64_t usualItems = 64;
  Size size = launch.groupSize().value_or(
      launch.dividingSize({usualItems, limitsOf(launch.kernel, launch.device()).extents}));
  Geometry geometry{
      {launch.global, launch.global + launch.dimensions}, {}, Extents(launch.dimensions)};
  if (launch.offset)
    geometry.globalOffset.assign(launch.offset, launch.offset + launch.dimensions);
  if (std::ranges::count(size.extents, 0) || std::ranges::count(geometry.globalSize, 0))
    throw LaunchError("one of its sizes is zero");
  return geometry.withLocalSize(
      extentsOf(size),
      Original(launch.kernel, *state.program, launch.device()).allowsShortGroups());
}

/// Empty unless the user has set one.
std::string describeWidth() {
  return !settings().width()
             ? ""
             : std::to_string(settings().subGroupSize) + (settings().isLockstep ? " lockstep" : "");
}

void save(const std::filesystem::path &folder, LaunchFile file, const std::string &text) {
  namespace fs = std::filesystem;
  fs::path partial = folder.string() + ".partial-" + std::to_string(gettid());
  std::error_code error;
  try {
    fs::create_directories(partial);
    writeBytes(file.source = partial / "source.cl", text);
    writeLaunchFile(partial / "launch.json", file);
  } catch (...) {
    fs::remove_all(partial, error);
    throw;
  }
  fs::rename(partial, folder, error);
  if (error)
    fs::remove_all(partial, error); // Another process was first.
}

/// With the program's text.
Record surveyToSave(const Launch &launch, KernelState &state) {
  Record survey = Original(launch.kernel, *state.program, launch.device()).survey();
  if (survey.text("text").empty() || !survey.text("has state").empty())
    throw LaunchError(survey.text("refusal"));
  return survey;
}

} // namespace

void saveLaunch(const Launch &launch, KernelState &state, const std::filesystem::path &folder,
                const CaptureBound &bound) {
  if (isInCallback())
    throw LaunchError("it is made in a callback, which may not wait for the launch's data");
  if (const std::string *setter = unfollowedSetter)
    throw LaunchError("the program may have set its arguments with " + *setter);
  if (openUserEvents > 0)
    throw LaunchError("a user event is open, and waiting for the launch's data might never end");
  Record survey = surveyToSave(launch, state);
  KernelArguments given = (std::scoped_lock(state.guard), state.arguments);
  LaunchFile file{{survey.text("name"), geometryOf(launch, state),
                   ArgumentReader(launch, bound).read(survey.text("parameters"), given)},
                  survey.text("options")};
  if (settings().subGroupSize)
    file.subGroupSize = settings().subGroupSize;
  file.isLockstep = settings().isLockstep;
  save(folder, std::move(file), survey.text("text"));
}

void capture(const Launch &launch, KernelState &state) {
  std::string name = textOf(next.clGetKernelInfo, launch.kernel, CL_KERNEL_FUNCTION_NAME);
  try {
    Record survey = surveyToSave(launch, state);
    Geometry geometry = geometryOf(launch, state);
    std::string shape =
        formatExtents(geometry.globalSize) + "-" + formatExtents(geometry.localSize);
    std::string identity = checksumOf(survey.text("text") + survey.text("options") + name +
                                      formatExtents(geometry.globalOffset) + describeWidth());
    std::filesystem::path folder = settings().captureFolder + "/" + fileNameFor(name) + "-" +
                                   shape + "-" + identity.substr(0, 8);
    if (exists(folder))
      return;
    saveLaunch(launch, state, folder, [](uint64_t) {});
    tell(Event::Captured, (folder / "launch.json").string());
  } catch (const std::exception &error) {
    tell(Event::Warning, "a launch of '" + name + "' is not captured: " + error.what());
  }
}

void watchUserEvents(cl_icd_dispatch &table) {
  table.clCreateUserEvent = createUserEvent;
  table.clSetUserEventStatus = finishUserEvent;
}

} // namespace clfold::layer
