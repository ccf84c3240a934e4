#include "clfold/Report/ReportFile.h"

#include "clfold/Device/WorkerClient.h"
#include "clfold/Frontend/Files.h"
#include "clfold/Profile/Features.h"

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
