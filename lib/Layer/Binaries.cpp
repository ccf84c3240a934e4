// A binary that a program was handed may come back, in this run or a later one. Its source is
// remembered for that.
#include "Cache.h"
#include "LibraryCaches.h"
#include "Settings.h"
#include "Substitutes.h"
#include "clfold/Support/Checksum.h"

#include <algorithm>

namespace clfold::layer {
namespace {

/// This run's own, which no cache has to keep.
struct KnownBinaries {
  std::mutex guard;
  std::map<std::string, std::shared_ptr<const Recipe>> recipes;
};

KnownBinaries &knownBinaries() {
  static auto &known = *new KnownBinaries;
  return known;
}

std::string_view bytesOf(const unsigned char *start, size_t size) {
  return {reinterpret_cast<const char *>(start), size};
}

std::string keyOfBinary(std::string_view bytes) {
  return "binary " + std::to_string(bytes.size()) + " " + checksumOf(bytes);
}

void remember(const std::string &key, const std::shared_ptr<const Recipe> &recipe) {
  Record saved;
  for (const std::string &unit : recipe->units)
    saved.add("unit", unit);
  for (const std::string &header : recipe->headers)
    saved.add("header", header);
  for (const std::string &kernel : recipe->hollowKernels)
    saved.add("hollow kernel", kernel);
  if (recipe->showsSubGroups)
    saved.add("shows sub-groups", "yes");
  if (recipe->isPlaceholder)
    saved.add("is placeholder", "yes");
  writeCache(key, saved.add("link options", recipe->linkOptions)
                      .add("folder", recipe->folder)
                      .add("shrunk to", recipe->shrunkTo)
                      .add("remedies", recipe->remedies)
                      .add("built at", std::to_string(recipe->builtAt)));
  std::scoped_lock lock(knownBinaries().guard);
  knownBinaries().recipes[key] = recipe;
}

std::shared_ptr<const Recipe> recall(const std::string &key) {
  std::scoped_lock lock(knownBinaries().guard);
  std::shared_ptr<const Recipe> &recipe = knownBinaries().recipes[key];
  if (std::optional<Record> saved = recipe ? std::nullopt : readCache(key))
    recipe = std::make_shared<const Recipe>(
        Recipe{saved->all("unit"), saved->text("link options"), saved->text("folder"),
               saved->number("built at"), saved->all("header"), saved->text("shrunk to"),
               saved->all("hollow kernel"), !saved->text("shows sub-groups").empty(),
               !saved->text("is placeholder").empty(), saved->text("remedies")});
  return recipe;
}

cl_int CL_API_CALL getProgramInfo(cl_program program, cl_program_info name, size_t size,
                                  void *value, size_t *sizeOut) noexcept {
  bool needsBuild = name == CL_PROGRAM_BINARIES || name == CL_PROGRAM_BINARY_SIZES ||
                    name == CL_PROGRAM_NUM_KERNELS || name == CL_PROGRAM_KERNEL_NAMES;
  cl_program built = needsBuild ? builtFor(program) : program;
  cl_int status = next.clGetProgramInfo(built, name, size, value, sizeOut);
  std::shared_ptr<ProgramState> state = status == CL_SUCCESS && name == CL_PROGRAM_BINARIES && value
                                            ? programs().find(program)
                                            : nullptr;
  if (!state)
    return status;
  std::vector<cl_device_id> devices =
      listOf<cl_device_id>(next.clGetProgramInfo, built, CL_PROGRAM_DEVICES);
  std::vector<size_t> sizes = listOf<size_t>(next.clGetProgramInfo, built, CL_PROGRAM_BINARY_SIZES);
  const auto *binaries = static_cast<const unsigned char *const *>(value);
  std::scoped_lock lock(state->guard);
  for (size_t at = 0; at < std::min({devices.size(), sizes.size(), size / sizeof(void *)}); ++at)
    if (std::shared_ptr<const Recipe> recipe = state->recipeFor(devices[at]);
        recipe && binaries[at] && sizes[at])
      remember(keyOfBinary(bytesOf(binaries[at], sizes[at])), recipe);
  return status;
}

/// `recipe` is null if its source is unknown.
bool rejects(const Recipe *recipe, std::string_view binary) {
  if (!recipe && evictFromOpenCV(binary))
    return true;
  if (recipe && recipe->showsSubGroups && !settings().subGroupSize) {
    tell(Event::Warning, "a binary is rejected, because it was built under --sub-group-size");
    return true;
  }
  if (!recipe && settings().width())
    tell(Event::Warning, "a binary is rejected, because its source is unknown, and its kernels may "
                         "need sub-groups of " +
                             std::to_string(settings().width()));
  return !recipe && (settings().rejectsBinaries || settings().width());
}

cl_program CL_API_CALL createWithBinary(cl_context context, cl_uint count,
                                        const cl_device_id *devices, const size_t *sizes,
                                        const unsigned char **binaries, cl_int *statuses,
                                        cl_int *status) noexcept {
  cl_program program =
      next.clCreateProgramWithBinary(context, count, devices, sizes, binaries, statuses, status);
  if (!program)
    return program;
  auto state = std::make_shared<ProgramState>();
  bool isRejected = false;
  for (cl_uint at = 0; at < count; ++at) {
    std::string_view binary = bytesOf(binaries[at], sizes[at]);
    const auto &recipe = state->recipes[devices[at]] = recall(keyOfBinary(binary));
    bool isSubstitute = recipe && (!recipe->shrunkTo.empty() || !recipe->hollowKernels.empty() ||
                                   !recipe->remedies.empty());
    if (isSubstitute)
      state->substitutedFor = devices[at];
    // PyOpenCL has just checked the headers, so its build makes a better recipe than an old one.
    if (!recipe || (!recipe->folder.empty() && !isSubstitute && !recipe->showsSubGroups))
      if (std::optional<std::string> source = findPyOpenCLSource(binary)) {
        state->text = std::move(source);
        continue;
      }
    if (!rejects(recipe.get(), binary))
      continue;
    isRejected = true;
    if (statuses)
      statuses[at] = CL_INVALID_BINARY;
  }
  if (!isRejected) {
    programs().add(program, std::move(state));
    return program;
  }
  next.clReleaseProgram(program);
  if (status)
    *status = CL_INVALID_BINARY;
  return nullptr;
}

} // namespace

void interceptBinaries(cl_icd_dispatch &table) {
  table.clGetProgramInfo = getProgramInfo;
  table.clCreateProgramWithBinary = createWithBinary;
}

} // namespace clfold::layer
