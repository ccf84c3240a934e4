#include "clfold/Run/RunProgram.h"

#include "Preloading.h"
#include "Summary.h"
#include "clfold/Device/WorkerCommand.h"
#include "clfold/FoldsFile/FoldsFile.h"
#include "clfold/Layer/Environment.h"

#include <fstream>
#include <iostream>
#include <sstream>

#include <unistd.h>

namespace clfold {
namespace {

namespace fs = std::filesystem;
using Variables = std::map<std::string, std::string>;

std::string variable(const char *name) {
  const char *value = std::getenv(name);
  return value ? value : "";
}

/// Ours comes first, nearest to the driver, so that other layers see what the program does.
void addLayer(Variables &variables) {
  fs::path folder = ownProgram().parent_path().parent_path() / "lib";
  std::string layer = (folder / environment::layerFile).string();
  if (!fs::exists(layer) || layer.find(':') != std::string::npos)
    throw std::runtime_error("the layer '" + layer +
                             "' is missing, or has a colon in its path, which no loader reads");
  std::istringstream others(variable(environment::layers));
  for (std::string other; std::getline(others, other, ':');)
    if (!other.empty() && !other.ends_with(environment::layerFile))
      layer += ":" + other;
  variables[environment::layers] = variables[environment::savedLayers] = layer;
  addPreload(variables, folder);
  // These two would save binaries that need the layer, and load them in runs without it.
  for (auto [name, value] :
       {std::pair("OPENCV_OPENCL_CACHE_ENABLE", "0"), std::pair("PYOPENCL_NO_CACHE", "1")})
    if (variables.contains(environment::subGroupSize) && !std::getenv(name))
      variables[name] = value;
}

std::string makeFolder(const std::string &path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error)
    throw std::runtime_error("cannot make the folder '" + path + "': " + error.message());
  return fs::absolute(path).string();
}

/// The layer could only warn, and go on without it.
void checkFoldsFile(const std::string &path, bool creates) {
  std::error_code ignored;
  if (creates && !fs::exists(path, ignored))
    updateFoldsFile(path, [](FoldsFile &) { return false; });
  readFoldsFile(path);
}

void printVariables(const Variables &variables) {
  for (const auto &[name, value] : variables)
    std::cout << name << "=" << shellLine({&value, 1}) << "\n";
  if (!std::cout.flush())
    throw std::system_error(errno, std::generic_category(), "cannot write standard output");
}

fs::path makeLog() {
  std::string folder = variable("TMPDIR").empty() ? "/tmp" : variable("TMPDIR");
  std::string path = (fs::absolute(folder) / "clfold-run-XXXXXX").string();
  int file = mkstemp(path.data());
  if (file < 0)
    throw std::system_error(errno, std::generic_category(),
                            "cannot make a temporary file in '" + folder + "'");
  close(file);
  return path;
}

} // namespace

fs::path ownProgram() { return fs::read_symlink("/proc/self/exe"); }

ChildEnd runUnderLayer(RunOptions options, const std::vector<std::string> &command) {
  Variables &variables = options.variables;
  if (command.empty() != options.printsVariables)
    throw UsageError(options.printsVariables ? "--print-env runs no program" : "no program to run");
  for (const char *name : {environment::dump, environment::capture})
    if (variables.contains(name))
      variables[name] = makeFolder(variables[name]);
  if (variables.contains(environment::folds))
    checkFoldsFile(variables[environment::folds], !options.printsVariables);
  addLayer(variables);
  if (options.printsVariables) {
    printVariables(variables);
    return {};
  }

  fs::path logPath = makeLog();
  variables[environment::log] = logPath.string();
  ChildEnd end = runChild(command, variables);
  std::ifstream log(logPath);
  RunSummary summary(log);
  unlink(logPath.c_str());
  if (!end.failure.empty())
    std::cerr << "clfold: error: cannot run '" << command.front() << "': " << end.failure << "\n";
  else if (!variables.contains(environment::quiet))
    summary.print(std::cerr);
  if ((end.status || end.signal || !summary.passesStrict()) &&
      !variables.contains(environment::quiet))
    summary.printAdvice(std::cerr);
  if (options.isStrict && !end.status && !end.signal && !summary.passesStrict())
    end.status = 1;
  return end;
}

} // namespace clfold
