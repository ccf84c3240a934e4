#include "clfold/Survey/Survey.h"

#include "clfold/Scratch/ScratchFolder.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <filesystem>
#include <set>

namespace clfold {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

/// Each is a number, or is defined to nothing. Those of the language and of Clang are left out,
/// since clfold's own parser defines them.
constexpr StringRef vendorMacros[] = {"__NV_CL_C_VERSION",
                                      "__NVPTX__",
                                      "__CUDA_ARCH__",
                                      "__AMD__",
                                      "__AMDGCN__",
                                      "__AMDGPU__",
                                      "__AMDGCN_WAVEFRONT_SIZE",
                                      "__AMDGCN_WAVEFRONT_SIZE__",
                                      "__GPU__",
                                      "__CPU__",
                                      "__APPLE__",
                                      "__x86_64__",
                                      "__i386__",
                                      "__aarch64__",
                                      "__arm__",
                                      "__riscv",
                                      "POCL_DEVICE_ADDRESS_BITS",
                                      "__EMBEDDED_PROFILE__",
                                      "FP_FAST_FMA",
                                      "FP_FAST_FMAF"};

constexpr StringRef spellings[] = {"popcount", "__builtin_popcount", "popcnt", "__popc",
                                   "popc.b32"};

/// None if the program does not build.
std::vector<KernelInfo> kernelsOf(WorkerClient &client, std::string text, Seconds timeout) {
  Response response = client.ask(BuildRequest{{std::move(text), ""}}, timeout);
  const auto *built = std::get_if<BuildResponse>(&response);
  return built ? built->kernels : std::vector<KernelInfo>();
}

std::string kernelThatSpells(StringRef spelling) {
  std::string count = spelling == "popc.b32"
                          ? R"(uint n; asm("popc.b32 %0, %1;" : "=r"(n) : "r"(*a)); *a = n;)"
                          : "*a = " + spelling.str() + "(*a);";
  return std::string(spelling == "popcnt" ? "#pragma OPENCL EXTENSION cl_amd_popcnt : enable\n"
                                          : "") +
         "kernel void count(global uint *a) { " + count + " }\n";
}

/// Some drivers only warn of an undeclared function, or compile at the first launch.
bool countsCorrectly(WorkerClient &client, StringRef spelling, Seconds timeout) {
  KernelLaunch launch{"count", {{1}, {1}, {0}}};
  Argument &word = launch.arguments.emplace_back();
  word.kind = Argument::Kind::Buffer;
  word.data = "\x01\x03\x07\xff";
  Response response = client.ask(LaunchRequest{{kernelThatSpells(spelling), ""}, launch}, timeout);
  const auto *result = std::get_if<LaunchResponse>(&response);
  return result && result->buffers == std::vector{Bytes("\x0e\0\0\0", 4)};
}

Profile examine(WorkerCommand command, size_t index, const DeviceInfo &device, Seconds timeout,
                Survey &survey) {
  command.device = std::to_string(index);
  WorkerClient client(std::move(command));
  Profile profile{"", device};
  Response response = client.ask(BuildRequest{{"kernel void empty(void) {}\n", ""}}, timeout);
  if (const auto *error = std::get_if<ErrorResponse>(&response)) {
    survey.problems.push_back(device.name + " builds nothing: " + error->message);
    return profile;
  }
  profile.vendorMacros = probeVendorMacros(client, timeout);
  profile.popcountSpellings.emplace();
  for (StringRef spelling : spellings)
    if ((spelling != "popc.b32" || StringRef(device.architecture).starts_with("sm_")) &&
        countsCorrectly(client, spelling, timeout))
      profile.popcountSpellings->push_back(spelling.str());
  if (profile.gpuTarget())
    profile.hasHardwarePopcount = true;
  return profile;
}

/// The files that name the installed drivers.
std::vector<fs::path> findDriverFiles() {
  const char *chosen = std::getenv("OCL_ICD_VENDORS");
  std::vector<fs::path> files;
  std::error_code ignored;
  for (const fs::directory_entry &entry :
       fs::directory_iterator(chosen && *chosen ? chosen : "/etc/OpenCL/vendors", ignored))
    if (entry.path().extension() == ".icd")
      files.push_back(entry.path());
  std::ranges::sort(files);
  return files;
}

/// Returns why there are no devices, or nothing. With `examines`, adds them to the survey.
std::optional<ErrorResponse> ask(const WorkerCommand &command, Seconds timeout, bool examines,
                                 Survey &survey) {
  Response response = WorkerClient(command).ask(QueryRequest{}, timeout);
  if (const auto *error = std::get_if<ErrorResponse>(&response))
    return *error;
  const QueryResponse &found = std::get<QueryResponse>(response);
  for (auto [index, device] : llvm::enumerate(found.devices))
    if (examines && (command.device.empty() || index == found.selected))
      survey.profiles.push_back(examine(command, index, device, timeout, survey));
  return std::nullopt;
}

void askEachDriver(WorkerCommand command, const std::vector<fs::path> &files, Seconds timeout,
                   bool examines, Survey &survey) {
  ScratchFolder folder;
  std::error_code ignored;
  // Every loader takes a folder, and only some take a file.
  command.environment["OCL_ICD_VENDORS"] = folder.path();
  for (const fs::path &file : files) {
    fs::copy_file(file, folder.path() / "only.icd", fs::copy_options::overwrite_existing, ignored);
    if (std::optional<ErrorResponse> error = ask(command, timeout, examines, survey)) {
      bool isEmpty = StringRef(error->message).contains("no OpenCL device");
      survey.problems.push_back(
          "the driver in " + file.string() +
          (isEmpty ? " does not load, or has no device" : " failed: " + error->message));
    }
  }
}

} // namespace

Survey surveyDevices(const WorkerCommand &command, bool isRemote, Seconds timeout) {
  Survey survey;
  std::optional<ErrorResponse> error = ask(command, timeout, true, survey);
  std::set<std::string> platforms;
  for (const Profile &profile : survey.profiles)
    platforms.insert(profile.device.platform);
  std::vector<fs::path> files =
      isRemote || !command.device.empty() ? std::vector<fs::path>() : findDriverFiles();
  if (files.size() > platforms.size())
    askEachDriver(command, files, timeout, error.has_value(), survey);
  else if (error)
    survey.problems.push_back(error->message);
  return survey;
}

std::vector<std::string> probeVendorMacros(WorkerClient &client, Seconds timeout) {
  // Each macro's value becomes the end of a kernel's name.
  std::string text =
      "#define PASTE(a, b) a##b\n#define JOIN(a, b) PASTE(a, b)\nkernel void empty(void) {}\n";
  for (auto [index, name] : llvm::enumerate(vendorMacros))
    text += llvm::join_items("", "#ifdef ", name, "\nkernel void JOIN(m", std::to_string(index),
                             "_, ", name, ")(void) {}\n#endif\n");
  std::set<std::string> found;
  for (const KernelInfo &kernel : kernelsOf(client, text, timeout)) {
    auto [number, value] = StringRef(kernel.name).drop_front().split('_');
    if (size_t index = 0; !number.getAsInteger(10, index) && index < std::size(vendorMacros))
      found.insert((vendorMacros[index] + "=" + value).str());
  }
  return {found.begin(), found.end()};
}

bool mentionsVendorMacro(std::string_view text) {
  return llvm::any_of(vendorMacros, [&](StringRef name) { return StringRef(text).contains(name); });
}

} // namespace clfold
