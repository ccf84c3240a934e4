// A binary that a program was handed may come back, in this run or a later one. Its source is
// remembered for that.
#include "Cache.h"
#include "LibraryCaches.h"
#include "Settings.h"
#include "Substitutes.h"
#include "clfold/Support/Checksum.h"

#include <algorithm>
#include <cstring>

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

/// Only the layer holds a kernel to a required size that its substitute has lost. So such a binary
/// starts with this, and no driver takes it as it is.
constexpr std::string_view mark =
    "This OpenCL binary is for the layer of clfold, not for drivers.\n";

static_assert(mark.size() % alignof(std::max_align_t) == 0, "drivers may read a binary in place");

bool hasLostSizes(ProgramState &state) {
  cl_device_id device = state.substitutedFor;
  std::shared_ptr<const Recipe> recipe =
      device ? (std::scoped_lock(state.guard), state.recipeFor(device)) : nullptr;
  return recipe &&
         !Record::decode(recipe->remedies).value_or(Record()).all("required size").empty();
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
  bool isAboutBinaries = name == CL_PROGRAM_BINARIES || name == CL_PROGRAM_BINARY_SIZES;
  std::shared_ptr<ProgramState> state =
      status == CL_SUCCESS && isAboutBinaries && value ? programs().find(program) : nullptr;
  const size_t markBytes = state && hasLostSizes(*state) ? mark.size() : 0;
  if (!state || (name == CL_PROGRAM_BINARY_SIZES && !markBytes))
    return status;
  std::vector<size_t> sizes = listOf<size_t>(next.clGetProgramInfo, built, CL_PROGRAM_BINARY_SIZES);
  if (name == CL_PROGRAM_BINARY_SIZES) {
    for (size_t &bytes : sizes)
      bytes += bytes ? markBytes : 0;
    return answerQuery(sizes.data(), sizes.size() * sizeof(size_t), size, value, sizeOut);
  }
  std::vector<cl_device_id> devices =
      listOf<cl_device_id>(next.clGetProgramInfo, built, CL_PROGRAM_DEVICES);
  const auto *binaries = static_cast<unsigned char *const *>(value);
  std::scoped_lock lock(state->guard);
  for (size_t at = 0; at < std::min({devices.size(), sizes.size(), size / sizeof(void *)}); ++at) {
    if (!binaries[at] || !sizes[at])
      continue;
    std::memmove(binaries[at] + markBytes, binaries[at], sizes[at]);
    std::copy_n(mark.begin(), markBytes, binaries[at]);
    if (std::shared_ptr<const Recipe> recipe = state->recipeFor(devices[at]))
      remember(keyOfBinary(bytesOf(binaries[at], markBytes + sizes[at])), recipe);
  }
  return status;
}

/// `recipe` is null if its source is unknown.
bool rejects(const Recipe *recipe, std::string_view binary) {
  if (!recipe && evictFromOpenCV(binary))
    return true;
  if (!recipe && binary.starts_with(mark)) {
    tell(
        Event::Warning,
        "a binary is rejected, because the cache no longer has the sizes that its kernels require");
    return true;
  }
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
  std::vector<size_t> ownSizes;
  std::vector<const unsigned char *> ownBinaries;
  for (cl_uint at = 0; sizes && binaries && at < count; ++at) {
    size_t skipped =
        binaries[at] && bytesOf(binaries[at], sizes[at]).starts_with(mark) ? mark.size() : 0;
    ownSizes.push_back(sizes[at] - skipped);
    ownBinaries.push_back(binaries[at] + skipped);
  }
  cl_program program = next.clCreateProgramWithBinary(
      context, count, devices, ownSizes.empty() ? sizes : ownSizes.data(),
      ownBinaries.empty() ? binaries : ownBinaries.data(), statuses, status);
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
    if (recipe ? !recipe->folder.empty() && !isSubstitute && !recipe->showsSubGroups
               : !binary.starts_with(mark))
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
