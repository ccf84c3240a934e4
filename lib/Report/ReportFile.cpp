#include "clfold/Report/ReportFile.h"

#include "clfold/Device/WorkerClient.h"
#include "clfold/Frontend/Files.h"
#include "clfold/Target/Features.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"

namespace clfold {
namespace {

/// Every kernel asks about the same original, which is built once.
std::function<std::vector<KernelInfo>(const std::string &)>
builderOn(std::shared_ptr<WorkerClient> client, const SourceInput &source,
          const std::vector<std::string> &buildWords) {
  Subject subject{source};
  setBuildOptions(subject, buildWords, /*isRemote=*/true);
  return [client = std::move(client), subject](const std::string &text) {
    constexpr Seconds patience(300);
    Response response = client->ask(BuildRequest{subject.program(text)}, patience);
    if (const auto *error = std::get_if<ErrorResponse>(&response))
      throw LaunchError(error->message);
    return std::get<BuildResponse>(response).kernels;
  };
}

} // namespace

void addArgument(ReportRequest &request, const OptionValue &value) {
  auto [name, text] = llvm::StringRef(value.text).split('=');
  if (name.empty() || text.empty())
    value.reject("NAME=VALUE");
  auto [fill, rest] = text.split(':');
  uint64_t &count = request.elementCounts[name.str()];
  if (uint64_t bytes = 0; fill == "file" && !llvm::sys::fs::file_size(rest, bytes))
    request.fileBytes[name.str()] = bytes;
  else if (text.contains(':') &&
           !llvm::is_contained(
               {"local", "zeros", "random", "iota", "fill", "values", "same", "bytes"}, fill))
    value.reject("a value that 'clfold verify' takes, such as local:COUNT or file:PATH of a file "
                 "that exists");
  bool isImage = fill != "local" && rest.split(':').first.contains('x');
  if (!llvm::is_contained({"local", "zeros", "random", "iota", "fill"}, fill) || isImage)
    return;
  count = parseCount(rest.split(':').first, maxArgumentBytes).value_or(0);
  if (!count)
    value.reject(name.str() + "=" + fill.str() + ":COUNT, with a positive number of elements");
}

void reportOnFile(FoldSetup setup, ReportJob job, const std::string &input) {
  ReportRequest &request = job.request;
  SourceInput source = readSource(input);
  checkNothingIsReplaced({job.output}, {input, setup.profile, job.settingsFile});
  uint64_t ownLimit = setup.fold.limits.groupItems.value_or(UINT64_MAX);
  if (std::optional<ChosenDevice> chosen = setup.chooseDevice(source)) {
    const DeviceInfo &info = chosen->profile.device;
    request.deviceName = info.name;
    request.barrierGroupItems = chosen->profile.barrierGroupItems;
    setup.fold.limits.groupItems = std::min(ownLimit, info.maxWorkGroupSize);
    request.requiredGroupItems = std::min(ownLimit, mostRequiredItems(chosen->profile));
    if (info.constantMemoryBytes)
      request.constantBytes = info.constantMemoryBytes;
    request.gpu = chosen->profile.gpuTarget();
    if (chosen->client)
      request.build = builderOn(chosen->client, source, setup.buildWords);
    else
      request.lacksFeature = std::bind_front(lacksFeature, chosen->profile);
  }
  request.fold = setup.fold;
  Report found = makeReport(source, request);
  for (const KernelReport &kernel : found.kernels)
    report(kernel.diagnostics);
  replaceOutput(job.output,
                job.asJson ? reportAsJson(found, request) : reportAsText(found, request));
}

} // namespace clfold
