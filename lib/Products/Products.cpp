#include "clfold/Products/Products.h"

#include "clfold/Fold/EarlierFolds.h"
#include "clfold/Frontend/Encoding.h"
#include "clfold/Frontend/Files.h"
#include "clfold/Scratch/ScratchFolder.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

#include <filesystem>

namespace clfold {

namespace {

namespace fs = std::filesystem;

bool isSymbolCharacter(char c) { return llvm::isAlnum(c) || c == '_'; }

std::string symbolFor(const std::string &header) {
  std::string name = fs::path(header).stem().string();
  std::ranges::replace_if(name, std::not_fn(isSymbolCharacter), '_');
  // OpenCL has a cl_kernel of its own.
  return name.empty() || !llvm::isAlpha(name[0]) || name == "cl" ? "k" + name : name;
}

/// Headers are pasted, and their folders are this machine's. Drivers know no -U, and some reject
/// a second -D of one macro.
std::string optionsForHost(const BuildOptions &build, std::span<const std::string> words) {
  std::vector<std::string> kept;
  BuildOptions seen;
  for (size_t count = 0; !words.empty(); words = words.subspan(count)) {
    count = seen.take(words);
    bool isReplaced = words[0].starts_with("-D") && build.findMacro(seen.macros.back().name) !=
                                                        &build.macros[seen.macros.size() - 1];
    if (words[0].starts_with("-I") || words[0].starts_with("-include") ||
        words[0].starts_with("-U") || isReplaced)
      continue;
    std::string word = llvm::join(words.first(count), "");
    if (word.find_first_of(" \t\"'\\") != std::string::npos)
      throw UsageError("drivers do not agree on how to read the option '" + word +
                       "', so a host cannot be given it; move it into a header");
    kept.push_back(std::move(word));
  }
  return llvm::join(kept, " ");
}

/// A size that fits, and divides every global size that `logical` divides.
Size fittingDivisor(const Size &logical, const Limits &limits) {
  Size size = choosePhysicalSize(logical, limits);
  for (unsigned d = 0; d < dimensionCount; ++d)
    while (logical[d] % size[d])
      --size[d];
  return size;
}

void printDifference(const std::string &name, const std::string &before, const std::string &after) {
  llvm::ErrorOr<std::string> diff = llvm::sys::findProgramByName("diff");
  if (!diff)
    throw std::runtime_error("--diff needs the program 'diff'");
  ScratchFolder folder;
  std::string old = folder.path() / "old";
  std::string now = folder.path() / "new";
  replaceOutput(old, before);
  replaceOutput(now, after);
  std::string label = "--label=" + name;
  if (llvm::sys::ExecuteAndWait(*diff, {"diff", "-au", label, label, "--", old, now}) != 1)
    throw std::runtime_error("'diff' failed");
}

} // namespace

void Products::check(const std::string &input) const {
  bool hasFile = !output.empty() && output != "-";
  if ((isInPlace || showsDiff || checks) &&
      (!output.empty() || needsHeadersPasted() || writesDepfile || !limits.empty()))
    throw UsageError("-i, --diff and --check work on the input, and go with no other output");
  if (isInPlace && (checks || input == "-"))
    throw UsageError(checks ? "--check changes nothing, so it does not go with -i"
                            : "-i needs a file");
  if (!manifest.empty() && !hasFile)
    throw UsageError("--manifest names the folded source, so it needs -o FILE");
  if (!limits.empty() && !hasFile && (header.empty() || output == "-"))
    throw UsageError("--limits makes several folds, so it needs -o FILE or --header");
  if (writesDepfile && !hasFile && header.empty() && (targets.empty() || depfile.empty()))
    throw UsageError("a depfile needs -o FILE or --header, or else both -MF and -MT");
  if (writesDepfile && header == "-" && (targets.empty() || depfile.empty()))
    throw UsageError("a depfile for standard output needs both -MF and -MT");
}

std::string Products::pathFor(size_t variant) const {
  fs::path path = output;
  return limits.empty()
             ? output
             : path.replace_extension(std::to_string(limits[variant]) + path.extension().string())
                   .string();
}

HostVariant Products::variantOf(const FoldResult &fold, FoldOptions options, size_t index) const {
  if (!limits.empty())
    options.limits.groupItems =
        std::min(limits[index], options.limits.groupItems.value_or(UINT64_MAX));
  HostVariant variant{*fold.output, "", fold.kernels};
  for (FoldedKernel kernel : fold.unfolded) {
    auto named =
        options.kernelSizes.find(kernel.originalName.empty() ? kernel.name : kernel.originalName);
    std::optional<Size> given =
        named != options.kernelSizes.end() ? named->second : options.localSize;
    // A host that reads the header's table, and launches by itself, looks for each kernel that it
    // gave a size.
    bool isListed = options.launch.followsPlan && given &&
                    kernel.plan().grouping == LaunchPlan::GroupSize::Irrelevant;
    if (isListed)
      kernel.mapping.logical = kernel.mapping.physical = fittingDivisor(*given, options.limits);
    (isListed ? variant.kernels : variant.unfolded).push_back(std::move(kernel));
  }
  return variant;
}

std::string Products::dependenciesOf(std::vector<std::string> inputs) const {
  std::vector<std::string> products = targets;
  if (products.empty() && needsHeadersPasted())
    products = {header.empty() ? manifest : header};
  else if (products.empty())
    for (size_t variant = 0; variant < std::max<size_t>(limits.size(), 1); ++variant)
      products.push_back(pathFor(variant));
  if (listsAbsolutePaths)
    for (std::string &path : inputs)
      path = fs::absolute(path);
  return writeDepfile(products, inputs, addsEmptyRules,
                      listsAbsolutePaths && !addsEmptyRules ? DepfileReader::CMakeOrNinja
                                                            : DepfileReader::Make);
}

bool Products::compare(const SourceInput &source, const std::string &folded) const {
  // A byte order mark alone is no reason to touch a file.
  std::string original = *decodeSource(source.text);
  if (folded == original)
    return true;
  if (showsDiff)
    printDifference(source.name, original, folded);
  if (isInPlace)
    replaceOutput(source.name, folded);
  return !checks;
}

std::string Products::headerFor(std::span<const LimitFolds> programs) const {
  std::vector<HostVariant> variants;
  for (const LimitFolds &folds : programs)
    for (auto [index, fold] : llvm::enumerate(folds.results)) {
      HostVariant variant = variantOf(fold, folds.options, index);
      variant.device = folds.device;
      std::string undefinitions;
      for (const MacroOption &macro : folds.tunedMacros) {
        variant.macros += (variant.macros.empty() ? "-D" : " -D") + macro.argument;
        undefinitions += "#undef " + macro.name + "\n";
      }
      // A host builds with the same options on every device, and the fold defines these itself.
      if (folds.device)
        variant.text.insert(0, undefinitions);
      // A winner often fits all the limits.
      if (!folds.device || !index || variant.text != variants.back().text)
        variants.push_back(std::move(variant));
    }
  return writeHostHeader(variants,
                         optionsForHost(programs[0].options.build, programs[0].buildWords),
                         symbol.empty() ? symbolFor(header) : symbol);
}

bool Products::write(const SourceInput &source, const LimitFolds &folds,
                     std::span<const LimitFolds> forHeader,
                     const std::vector<std::string> &inputs) const {
  if (isInPlace || showsDiff || checks)
    return compare(source, *folds.results.front().output);
  if (needsHeadersPasted() && !readHeaders(*decodeSource(source.text)).empty())
    throw Refusal(
        Diagnostic{Diagnostic::Severity::Error,
                   "this is clfold's own output; make the header or the manifest from the original",
                   source.name});
  // Every text is made before the first is written, so that a mistake leaves all files as they
  // were.
  std::vector<std::pair<std::string, std::string>> files;
  if (writesDepfile)
    files.emplace_back(
        !depfile.empty()
            ? depfile
            : fs::path(header.empty() ? output : header).replace_extension(".d").string(),
        dependenciesOf(inputs));
  std::vector<HostVariant> variants;
  for (auto [index, fold] : llvm::enumerate(folds.results)) {
    variants.push_back(variantOf(fold, folds.options, index));
    if (!output.empty() || header.empty())
      files.emplace_back(output.empty() ? "-" : pathFor(index), *fold.output);
    if (!manifest.empty())
      variants.back().path =
          fs::proximate(fs::absolute(pathFor(index)), fs::absolute(manifest).parent_path())
              .string();
  }
  if (!manifest.empty())
    files.emplace_back(
        manifest, writeManifest(variants, optionsForHost(folds.options.build, folds.buildWords)));
  if (!header.empty())
    files.emplace_back(header, headerFor(forHeader.empty() ? std::span(&folds, 1) : forHeader));
  // The fold alone may take its original's place, as with -i.
  if (files.size() > 1 || !header.empty() || !limits.empty() ||
      !llvm::sys::fs::equivalent(output, source.name)) {
    auto paths = llvm::make_first_range(files);
    checkNothingIsReplaced({paths.begin(), paths.end()}, inputs);
  }
  for (const auto &[path, text] : files)
    replaceOutput(path, text);
  return true;
}

} // namespace clfold
