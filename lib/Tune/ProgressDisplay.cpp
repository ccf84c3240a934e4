#include "ProgressDisplay.h"

#include "clfold/Tune/Results.h"

#include "llvm/Support/FormatVariadic.h"

#include <iostream>
#include <sys/ioctl.h>
#include <unistd.h>

namespace clfold {

ProgressDisplay::ProgressDisplay(Bench &bench, double budget, const Space &space)
    : bench(bench), budget(budget), space(space), isTerminal(llvm::errs().has_colors()) {}

Progress ProgressDisplay::callbacks() {
  return {[this](const Variant &variant) { show(clock() + best + "trying " + describe(variant)); },
          [this](const Trial &trial) { finish(trial); },
          [this](size_t count) {
            announce(clock() + "timing " + std::to_string(count) + " finalists in turns");
          },
          [this](const std::string &reason) {
            announce(clock() + "a worker is lost, and the others go on: " +
                     reason.substr(0, reason.find('\n')));
            if (isTerminal)
              std::cerr << "\n";
          }};
}

std::string ProgressDisplay::clock() {
  return llvm::formatv("[{0:f0}/{1:f0} s] ", bench.now(), budget);
}

void ProgressDisplay::finish(const Trial &trial) {
  if (trial.isValid() && trial.seconds() < bestSeconds) {
    bestSeconds = trial.seconds();
    best = "best " + formatSeconds(bestSeconds) + "; ";
  }
  announce(clock() + describe(trial.variant) + ": " + describeOutcome(trial));
  if (isTerminal && trial.fate == Fate::Wrong)
    std::cerr << "\n";
}

void ProgressDisplay::announce(const std::string &line) {
  if (isTerminal)
    show(line);
  else
    std::cerr << line << "\n";
}

/// A line that wraps could not be erased.
void ProgressDisplay::show(const std::string &line) const {
  if (!isTerminal)
    return;
  winsize window{};
  bool hasWidth = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0;
  std::cerr << "\r" + line.substr(0, hasWidth ? window.ws_col - 1 : 79) + "\033[K";
}

} // namespace clfold
