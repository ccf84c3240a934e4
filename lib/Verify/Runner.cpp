#include "Runner.h"

#include "Values.h"
#include "clfold/Fold/EarlierFolds.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

#include <numeric>

namespace clfold {
namespace {

using Outcome = Judgement::Outcome;
using Cause = ErrorResponse::Cause;

constexpr uint64_t guardUnit = 4096;
constexpr uint64_t largestGuard = 1 << 20;

uint64_t itemsIn(const Extents &size) {
  return std::accumulate(size.begin(), size.end(), uint64_t{1}, std::multiplies<>());
}

/// Each guard differs, or a stray copy from one to another would not show.
Bytes guardBytes(uint64_t bytes, uint64_t seed) {
  return randomElements({ElementType::Kind::Float, 4}, bytes / 4, ~seed);
}

Judgement misfit(std::string detail, std::optional<uint64_t> kernelLimit = {}) {
  return {Outcome::DoesNotFit, std::move(detail), {}, kernelLimit};
}

Judgement judgeError(const ErrorResponse &error, Outcome otherwise) {
  switch (error.cause) {
  case Cause::Crashed: return {Outcome::Crashed, error.message};
  case Cause::TimedOut: return {Outcome::Hung, error.message};
  case Cause::Interrupted: return {Outcome::Interrupted, error.message};
  default: return {otherwise, error.message};
  }
}

std::string inLanguage2(llvm::StringRef options) {
  std::string kept;
  for (llvm::StringRef word : llvm::split(options, ' '))
    if (!word.starts_with("-cl-std="))
      kept += word.str() + " ";
  return kept + "-cl-std=CL2.0";
}

/// Without padding, which may hold anything.
std::vector<Bytes> sortedElements(const DataType &type, const Bytes &data) {
  std::vector<Bytes> elements(data.size() / type.bytes);
  for (auto [index, element] : llvm::enumerate(elements))
    for (const Field &field : type.fields)
      for (uint64_t item = 0; item < field.count(); ++item)
        element.append(data, index * type.bytes + field.offset + item * field.type.bytes(),
                       uint64_t{field.type.width} * field.type.scalarBytes);
  std::ranges::sort(elements);
  return elements;
}

bool isCompared(const Subject &subject, size_t index) {
  return subject.launch.arguments[index].ownsMemory() &&
         !subject.ignoredArguments.contains(subject.signature.parameters[index].name);
}

} // namespace

Runner::Runner(const Subject &subject, TargetDevice target, Guards guards)
    : subject(subject), device(std::move(target)), request(LaunchRequest{{}, subject.launch}),
      margins(subject.launch.arguments.size()) {
  if (guards == Guards::Around)
    addGuards();
}

void Runner::addGuards() {
  std::vector<Argument> &arguments = std::get<LaunchRequest>(request).launch.arguments;
  // Constant memory is scarce, and cannot be written.
  std::vector<bool> isConstant(arguments.size());
  for (auto [index, argument] : llvm::enumerate(arguments))
    if (subject.signature.parameters[index].space == Parameter::Space::Constant)
      isConstant[argument.kind == Argument::Kind::Alias ? argument.target : index] = true;
  uint64_t alignment = device.info.subBufferAlignment;
  for (auto [index, argument] : llvm::enumerate(arguments)) {
    // Room for a whole group to run off the end.
    uint64_t wanted = subject.logicalSize().items() * memoryType(subject, index).bytes;
    uint64_t bytes = std::min(largestGuard, llvm::alignTo(wanted, guardUnit));
    if (argument.kind != Argument::Kind::Buffer || isConstant[index] ||
        argument.data.size() + 2 * bytes > device.info.maxBufferBytes)
      continue;
    argument.data += guardBytes(bytes, 2 * index);
    margins[index].after = bytes;
    if (alignment != 0 && bytes % alignment == 0) {
      prependGuard(arguments, index, guardBytes(bytes, 2 * index + 1));
      margins[index].before = bytes;
    }
  }
}

std::optional<Judgement> Runner::buildAndCheckFit(const PlannedProgram &program,
                                                  const Geometry &geometry, Seconds timeout,
                                                  Extents &groupSize) {
  Response response = device.client->ask(BuildRequest{program.source}, timeout);
  if (const auto *error = std::get_if<ErrorResponse>(&response)) {
    Judgement failure = judgeError(*error, Outcome::BuildFailed);
    if (failure.outcome != Outcome::BuildFailed)
      failure.detail.insert(0, "while building: ");
    return failure;
  }
  const std::vector<KernelInfo> &kernels = std::get<BuildResponse>(response).kernels;
  std::string name = nameIn(program.source, subject.launch.kernel);
  auto kernel = std::ranges::find(kernels, name, &KernelInfo::name);
  if (kernel == kernels.end())
    return Judgement{Outcome::BuildFailed, "the program has no kernel '" + name + "'"};

  std::get<LaunchRequest>(request).launch.kernel = name;
  declaredLocalBytes = kernel->localMemoryBytes;
  groupSize = kernel->requiredSize.value_or(geometry.localSize);
  // The launcher then chooses a size that fits.
  if (program.plan && program.plan->grouping == LaunchPlan::GroupSize::Irrelevant)
    groupSize.clear();
  groupSize.resize(geometry.localSize.size(), 1);
  std::string groups = "its groups of " + formatExtents(groupSize);
  const DeviceInfo &info = device.info;
  if (uint64_t limit = std::min(kernel->maxWorkGroupSize, info.maxWorkGroupSize);
      itemsIn(groupSize) > limit)
    return misfit(groups + " are over the limit of " + std::to_string(limit) +
                      (limit < info.maxWorkGroupSize ? " for this kernel" : ""),
                  limit);
  for (auto [extent, limit] : llvm::zip(groupSize, info.maxWorkItemSizes))
    if (extent > limit)
      return misfit(groups + " are over the limit of " + formatExtents(info.maxWorkItemSizes));
  uint64_t localBytes = declaredLocalBytes + localArgumentBytes(subject.launch, program.plan);
  if (localBytes > info.localMemoryBytes)
    return misfit("it needs " + std::to_string(localBytes) +
                  " bytes of local memory, but the device has " +
                  std::to_string(info.localMemoryBytes));
  return std::nullopt;
}

std::string Runner::findBreach(size_t index, const Bytes &data) const {
  const Bytes &sent = std::get<LaunchRequest>(request).launch.arguments[index].data;
  auto [before, after] = margins[index];
  const std::string &name = subject.signature.parameters[index].name;
  uint64_t stride = memoryType(subject, index).bytes;
  for (uint64_t at = sent.size() - after; at < sent.size(); ++at)
    if (data[at] != sent[at])
      return llvm::join_items("", "it writes ", name, "[", std::to_string((at - before) / stride),
                              "], but ", name, " has ",
                              std::to_string((sent.size() - before - after) / stride), " elements");
  for (uint64_t back = 0; back < before; ++back)
    if (data[before - 1 - back] != sent[before - 1 - back])
      return "it writes " + name + "[-" + std::to_string(back / stride + 1) + "]";
  return "";
}

Run Runner::run(const PlannedProgram &program, const Geometry &geometry, Seconds timeout,
                std::optional<Seconds> buildTimeout) {
  Extents groupSize;
  if (std::optional<Judgement> failure =
          buildAndCheckFit(program, geometry, buildTimeout.value_or(timeout), groupSize))
    return {std::move(*failure)};
  auto &asked = std::get<LaunchRequest>(request);
  asked.program = program.source;
  asked.plan = program.plan;
  asked.launch.geometry = geometry;
  // Before OpenCL C 2.0, no driver runs short groups.
  if (geometry.isRagged() && !program.plan && subject.fold.build.version < 200)
    asked.program.options = inLanguage2(asked.program.options);
  Response response = device.client->ask(request, timeout);
  if (const auto *error = std::get_if<ErrorResponse>(&response)) {
    // Drivers that promise too much, or count registers late, refuse only now.
    bool isTooLarge = error->status == "CL_INVALID_WORK_GROUP_SIZE" ||
                      error->status == "CL_INVALID_WORK_ITEM_SIZE" ||
                      error->status == "CL_OUT_OF_RESOURCES";
    if (isTooLarge && itemsIn(groupSize) > 1 && (program.plan || !geometry.isRagged()))
      return {misfit(error->message, itemsIn(groupSize) / 2)};
    return {judgeError(*error, Outcome::LaunchFailed)};
  }

  auto &answer = std::get<LaunchResponse>(response);
  Run result{{Outcome::Identical}, Results(margins.size())};
  result.localBytes = declaredLocalBytes;
  result.judgement.geometry = answer.geometry;
  result.judgement.nanoseconds = answer.nanoseconds.empty() ? 0 : answer.nanoseconds.front();
  auto returned = answer.buffers.begin();
  for (auto [index, argument] : llvm::enumerate(asked.launch.arguments)) {
    if (!argument.ownsMemory())
      continue;
    if (returned == answer.buffers.end() || returned->size() != argument.data.size())
      return {{Outcome::LaunchFailed, "the worker returned other buffers than it was given"}};
    Bytes data = std::move(*returned++);
    if (std::string breach = findBreach(index, data);
        !breach.empty() && result.judgement.passes()) {
      result.judgement.outcome = Outcome::OutOfBounds;
      result.judgement.detail = breach;
      device.client->stop();
    }
    data.resize(data.size() - margins[index].after);
    (*result.results)[index] = std::move(data.erase(0, margins[index].before));
  }
  return result;
}

std::string nameIn(const ProgramSource &program, const std::string &kernel) {
  std::vector<FoldedKernel> folded = readHeaders(program.text);
  auto renamed = std::ranges::find(folded, kernel, &FoldedKernel::originalName);
  return renamed == folded.end() ? kernel : renamed->name;
}

DataType memoryType(const Subject &subject, size_t index) {
  const Argument &argument = subject.launch.arguments[index];
  const DataType &declared = subject.signature.parameters[index].type;
  if (argument.kind == Argument::Kind::Image)
    return plainType(argument.image.pixelType());
  if (declared.fields.empty() || (argument.window && argument.window->offset % declared.bytes != 0))
    return plainType({});
  return declared.name == "void" && argument.type ? plainType(*argument.type) : declared;
}

Comparison compareResults(const Subject &subject, const Results &expected, const Results &actual) {
  Comparison total;
  for (auto [index, parameter] : llvm::enumerate(subject.signature.parameters)) {
    if (!isCompared(subject, index))
      continue;
    DataType type = memoryType(subject, index);
    // What an alias of another type writes may land in padding, or be no float.
    for (auto [other, alias] : llvm::enumerate(subject.launch.arguments))
      if (const Parameter &writer = subject.signature.parameters[other];
          alias.kind == Argument::Kind::Alias && alias.target == index && !writer.isReadOnly &&
          writer.type.name != parameter.type.name)
        type = plainType({});
    size_t common = std::min(expected[index].size(), actual[index].size());
    Comparison part = compareElements(parameter.name, type, {expected[index].data(), common},
                                      {actual[index].data(), common}, subject.tolerance);
    // An input that nothing touched would only pad the count.
    if (!part.isIdentical() || expected[index] != subject.launch.arguments[index].data)
      total.add(part);
  }
  return total;
}

std::string whyIncomparable(const Subject &subject, const Results &expected,
                            const Subject &variant) {
  for (auto [index, parameter] : llvm::enumerate(subject.signature.parameters)) {
    if (!isCompared(subject, index))
      continue;
    DataType type = memoryType(subject, index);
    std::optional<ElementType> one = type.element();
    std::optional<ElementType> other = memoryType(variant, index).element();
    if (one && other &&
        (one->scalarBytes != other->scalarBytes ||
         (one->kind == ElementType::Kind::Float) != (other->kind == ElementType::Kind::Float)) &&
        subject.launch.arguments[index].data != variant.launch.arguments[index].data)
      return llvm::join_items("", "its data cannot be compared: ", parameter.name, " holds ",
                              typeName(*other), ", but ", typeName(*one), " with the first values");
    const Bytes &before = subject.launch.arguments[index].data;
    size_t length = variant.launch.arguments[index].data.size();
    if (length >= before.size())
      continue;
    auto written = [&](size_t bytes) {
      Comparison changes = compareElements("", type, {before.data(), bytes},
                                           {expected[index].data(), bytes}, {0, 0});
      return changes.wrong + changes.tolerated;
    };
    // Padding is a small part of a buffer. A candidate that lacks more does other work.
    if (uint64_t all = written(before.size()), kept = written(length); all > 0 && kept <= all / 2)
      return llvm::join_items("", "too little can be compared: ", parameter.name, " has room for ",
                              std::to_string(kept), " of the ", std::to_string(all),
                              " results that the first values give");
  }
  return "";
}

std::string missKnownResults(const Subject &subject, const Results &results) {
  if (subject.knownResults)
    for (const auto &[index, data, tolerance] : *subject.knownResults)
      if (Comparison comparison =
              compareElements(subject.signature.parameters[index].name, memoryType(subject, index),
                              data, {results[index].data(), data.size()}, tolerance);
          comparison.first && isCompared(subject, index))
        return describeDifference(comparison, "the reference is");
  return "";
}

Changes countChanges(const Subject &subject, const Results &results) {
  Changes changes;
  for (auto [index, parameter] : llvm::enumerate(subject.signature.parameters)) {
    if (!isCompared(subject, index))
      continue;
    const Bytes &before = subject.launch.arguments[index].data;
    DataType type = memoryType(subject, index);
    Comparison comparison = compareElements("", type, before, results[index], {0, 0});
    uint64_t values = comparison.wrong + comparison.tolerated;
    changes.values += values;
    if (values != 0 && !gainsOnlyNans(type, before, results[index]))
      changes.usefulValues += values;
    if (values == 0 && !parameter.isReadOnly)
      changes.untouched.push_back(parameter.name);
  }
  return changes;
}

uint64_t localArgumentBytes(const KernelLaunch &launch, const std::optional<LaunchPlan> &plan) {
  uint64_t bytes = 0;
  for (auto [index, argument] : llvm::enumerate(launch.arguments))
    bytes += plan && llvm::is_contained(plan->spilledArguments, index) ? 1 : argument.localBytes;
  return bytes;
}

bool differOnlyInOrder(const Subject &subject, const Results &expected, const Results &actual) {
  for (size_t index = 0; index < expected.size(); ++index) {
    DataType type = memoryType(subject, index);
    if (isCompared(subject, index) &&
        compareElements("", type, expected[index], actual[index], subject.tolerance).first &&
        sortedElements(type, expected[index]) != sortedElements(type, actual[index]))
      return false;
  }
  return true;
}

std::string describeDifference(const Comparison &comparison, const std::string &other) {
  const Difference &first = *comparison.first;
  return first.place() + " is " + first.actual + ", but " + other + " " + first.expected + "; " +
         std::to_string(comparison.wrong) + " of " + std::to_string(comparison.compared) +
         " values differ";
}

} // namespace clfold
