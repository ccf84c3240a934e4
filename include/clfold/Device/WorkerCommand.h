// How to start a worker.
#pragma once

#include <chrono>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clfold {

using Seconds = std::chrono::duration<double>;

struct WorkerCommand {
  /// The program and its arguments, with any wrapper in front, as in
  /// {"oclgrind", "--data-races", findWorker()}. The client adds "serve".
  std::vector<std::string> words;
  /// As for `selectDevice`. It travels in a request, so no remote shell ever sees it.
  std::string device;
  std::map<std::string, std::string> environment; ///< Added to ours.
  /// The command may ask for a password. If there is a terminal, it stays in our process group.
  bool needsTerminal = false;
  /// For starting and finding the device, which no request's time limit includes.
  Seconds startTimeout{60};
};

/// `clfold-device` beside the running executable, else on PATH. If there is none, just that name,
/// and starting it fails with a message.
std::string findWorker();

/// The path of an executable on PATH, or an empty string.
std::string findOnPath(const std::string &name);

/// Splits at white space. Quotes and backslashes work as in a shell, but nothing is expanded.
/// Throws LaunchError if a quote is open or there is no word.
std::vector<std::string> splitCommand(std::string_view text);

/// The words as a line that a POSIX shell splits into the same words.
std::string shellLine(std::span<const std::string> words);

/// The command for `--worker TEXT --device DEVICE`. An empty `text` stands for `findWorker()`.
/// Throws as `splitCommand` does.
WorkerCommand workerCommand(std::string_view text, std::string device);

} // namespace clfold
