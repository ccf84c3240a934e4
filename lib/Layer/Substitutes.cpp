#include "Substitutes.h"

#include "Settings.h"

#include <algorithm>
#include <cstring>

namespace clfold::layer {
namespace {

std::shared_ptr<const Recipe> recipeOf(ProgramState &program, cl_device_id device) {
  std::scoped_lock lock(program.guard);
  return program.recipeFor(device);
}

std::shared_ptr<const Recipe> recipeOf(const Making &making) {
  return making.devices.empty() ? nullptr : recipeOf(making.program, making.devices.front());
}

constexpr std::array collectiveStems{"work_group_a", "work_group_broadcast", "work_group_reduce",
                                     "work_group_scan", "work_group_#"};

bool mayCallSupplied(const Recipe &recipe) {
  return recipe.mentions(collectiveStems) ||
         recipe.mentions(std::array{"popcount", "dot", "bitfield_", "bit_reverse"});
}

bool mayRequireSize(const Recipe &recipe) {
  return recipe.mentions(std::array{"reqd_work_group_size"});
}

Original originalOf(const Making &making) {
  return {making.context, making.program, making.devices.front()};
}

cl_int CL_API_CALL getBuildInfo(cl_program program, cl_device_id device, cl_program_build_info name,
                                size_t size, void *value, size_t *sizeOut) noexcept {
  if (name != CL_PROGRAM_BUILD_OPTIONS)
    return next.clGetProgramBuildInfo(builtFor(program), device, name, size, value, sizeOut);
  // The driver may never have seen the program's own.
  std::shared_ptr<ProgramState> state = programs().find(program);
  std::shared_ptr<const Recipe> recipe =
      state && state->text && state->substituteHandle ? recipeOf(*state, device) : nullptr;
  if (!recipe)
    return next.clGetProgramBuildInfo(program, device, name, size, value, sizeOut);
  std::string options = Record::decode(recipe->units.front()).value_or(Record()).text("options");
  return answerQuery(options.c_str(), options.size() + 1, size, value, sizeOut);
}

cl_int CL_API_CALL getKernelInfo(cl_kernel kernel, cl_kernel_info name, size_t size, void *value,
                                 size_t *sizeOut) noexcept {
  if (const KernelState *state = name == CL_KERNEL_ATTRIBUTES ? kernels().peek(kernel) : nullptr;
      state && state->requiredSize) {
    std::string others = textOf(next.clGetKernelInfo, kernel, name);
    const Size &required = *state->requiredSize;
    std::string all = "reqd_work_group_size(" + std::to_string(required[0]) + "," +
                      std::to_string(required[1]) + "," + std::to_string(required[2]) + ")" +
                      (others.empty() ? "" : " " + others);
    return answerQuery(all.c_str(), all.size() + 1, size, value, sizeOut);
  }
  cl_int status = next.clGetKernelInfo(kernel, name, size, value, sizeOut);
  const KernelState *state = status == CL_SUCCESS && value ? kernels().peek(kernel) : nullptr;
  if (state && name == CL_KERNEL_NUM_ARGS && state->hasHiddenArguments())
    std::memcpy(value, &state->ownArguments, sizeof(cl_uint));
  if (state && name == CL_KERNEL_PROGRAM && state->replacedProgram)
    std::memcpy(value, static_cast<const void *>(&state->programHandle), sizeof(cl_program));
  return status;
}

cl_int CL_API_CALL getArgumentInfo(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name,
                                   size_t size, void *value, size_t *sizeOut) noexcept {
  return hides(kernels().peek(kernel), index)
             ? CL_INVALID_ARG_INDEX
             : next.clGetKernelArgInfo(kernel, index, name, size, value, sizeOut);
}

} // namespace

bool mayNeedSubstitute(const Making &making) {
  std::shared_ptr<const Recipe> recipe = recipeOf(making);
  return recipe && (settings().subGroupSize || recipe->isPlaceholder || mayCallSupplied(*recipe) ||
                    mayRequireSize(*recipe));
}

std::vector<Record> listRemedies(const Making &making, const Recipe &recipe,
                                 const std::optional<std::string> &failure) {
  std::vector<Record> sizes;
  if (!failure || !mayRequireSize(recipe))
    sizes.emplace_back();
  if (mayRequireSize(recipe)) {
    uint64_t most = *limitsOf(nullptr, making.devices.front()).groupItems;
    sizes.push_back(Record().add("most required", std::to_string(most)));
    // An object's substitute is not built, so nothing would show that such a guess is wrong.
    if (!making.isObject)
      sizes.push_back(Record().add("most required", "1"));
  }
  // Kernels with collectives lose their bodies, which could hide another error.
  bool blamesCollectives =
      failure && std::ranges::any_of(collectiveStems, [&](std::string_view stem) {
        return failure->find(stem) != std::string::npos;
      });
  std::vector<Record> remedies = sizes;
  if (mayCallSupplied(recipe))
    for (Record remedy : sizes)
      remedies.push_back(
          remedy.add("distrusts", blamesCollectives ? "all" : "all but collectives"));
  return remedies;
}

void addRemedies(const Recipe &recipe, Record &request) {
  Record remedies = Record::decode(recipe.remedies).value_or(Record());
  for (const char *name : {"most required", "distrusts"})
    if (!remedies.text(name).empty())
      request.add(name, remedies.text(name));
}

bool substituteAhead(const Making &making) {
  if (!settings().profile.empty() && mayNeedSubstitute(making))
    originalOf(making).foreseeSubstitute(making);
  std::shared_ptr<const Recipe> recipe = recipeOf(making);
  if (!recipe || (!recipe->isPlaceholder && (!settings().subGroupSize || recipe->showsSubGroups)))
    return false;
  Original original = originalOf(making);
  if (settings().subGroupSize && !original.concernsSubGroups() && !recipe->isPlaceholder)
    return false;
  Substitution result = original.substitute(making, std::nullopt);
  if (!result.refusal.empty())
    tell(recipe->isPlaceholder ? Event::Refused : Event::Warning,
         "a program cannot be built with the functions that clfold provides: " + result.refusal);
  return result.isMade;
}

bool repairBuild(const Making &making, cl_program failed, bool canSubstitute) {
  std::string log;
  for (cl_device_id device : making.devices)
    if (failed)
      log += textOf(next.clGetProgramBuildInfo, failed, device, CL_PROGRAM_BUILD_LOG);
  if (!blamesLocalMemory(log))
    return canSubstitute && mayNeedSubstitute(making) &&
           originalOf(making).substitute(making, log).isMade;
  Substitution result{false, "clfold repairs that only in a build without a callback; fold the "
                             "source beforehand with --spill-local-memory"};
  if (canSubstitute)
    result = originalOf(making).substitute(making, log);
  if (!result.isMade)
    tell(Event::Refused,
         "a program has too much local memory for the driver to build it: " + result.refusal);
  return result.isMade;
}

Owned<cl_program> compilePlaceholder(const Making &making, std::string &reason) {
  const char *text = "__kernel void clfold_placeholder(__global int *p) { *p = 0; }\n";
  Owned<cl_program> program(
      next.clCreateProgramWithSource(making.context, 1, &text, nullptr, nullptr));
  if (program && next.clCompileProgram(program.get(), making.devices.size(), making.devices.data(),
                                       "", 0, nullptr, nullptr, nullptr, nullptr) == CL_SUCCESS)
    return program;
  reason = "the driver compiles no object";
  return nullptr;
}

cl_program builtFor(cl_program program) {
  std::shared_ptr<ProgramState> state = programs().find(program);
  cl_program substitute = state ? state->substituteHandle.load() : nullptr;
  return substitute ? substitute : program;
}

void disguise(cl_kernel kernel, KernelState &state) {
  cl_device_id device = state.program->substitutedFor;
  if (!device)
    return;
  if (state.program->substituteHandle && next.clRetainProgram(state.programHandle) == CL_SUCCESS)
    state.replacedProgram.reset(state.programHandle);
  std::shared_ptr<const Recipe> recipe = recipeOf(*state.program, device);
  if (!recipe)
    return;
  auto hide = [&](const Record &own) {
    state.ownArguments = own.text("parameters").size();
    state.declaredLocalBytes = own.number("local bytes");
  };
  std::string name = textOf(next.clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
  for (const std::string &encoded : recipe->hollowKernels)
    if (Record hollow = Record::decode(encoded).value_or(Record()); hollow.text("name") == name) {
      state.isHollow = state.mustFold = true;
      hide(hollow);
    }
  for (const std::string &encoded :
       Record::decode(recipe->remedies).value_or(Record()).all("required size"))
    if (Record sized = Record::decode(encoded).value_or(Record()); sized.text("name") == name) {
      state.requiredSize = parseSize(sized.text("size"));
      state.hasRoutes = true;
    }
  if (state.isHollow || recipe->shrunkTo.empty())
    return;
  if (Record survey = Original(kernel, *state.program, device).survey();
      !survey.text("is shrunk").empty())
    hide(survey);
}

void interceptSubstitutes(cl_icd_dispatch &table) {
  table.clGetProgramBuildInfo = getBuildInfo;
  table.clGetKernelInfo = getKernelInfo;
  table.clGetKernelArgInfo = getArgumentInfo;
}

} // namespace clfold::layer
