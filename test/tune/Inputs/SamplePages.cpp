// Writes pages that no quick run could give into the current folder, for test/tune/page.test.
// The file of the one argument holds the text that stands for every name and source in one of them.
#include "clfold/Support/Files.h"
#include "clfold/Tune/Page.h"
#include "clfold/Tune/Ranking.h"

#include <cmath>
#include <random>

using namespace clfold;

namespace {

/// `count` candidates with times from `least` to `most` seconds, of which every ninth fails.
PageKernel sample(size_t count, double least, double most) {
  PageKernel kernel{.name = "blur", .device = "A device"};
  kernel.original = "kernel void blur() {\n}\n";
  kernel.winner = "// Folded.\n" + kernel.original;
  kernel.command = "clfold blur.cl --physical-size 1";
  Tuning &tuning = kernel.tuning;
  tuning.parameters = {{"TILE", {"16", "4", "8", "128"}},
                       {"TYPE", {"float", "unsigned long long"}}};
  std::minstd_rand random; // NOLINT: the same pages every time.
  auto fraction = [&] { return random() % 1000 / 1000.0; };
  for (uint32_t index = 0; index < count; ++index) {
    Trial &trial = tuning.trials.emplace_back();
    Variant &variant = trial.variant;
    variant.logical = {{64, 64, 1}};
    variant.physical = {{64U >> index % 7, 64U >> index / 7 % 7, 1}};
    variant.macros = {index % 4, index / 4 % 2};
    variant.layout = index % 3 == 2 ? Layout::Blocked : Layout::Strided;
    trial.finished = 0.6 * (index + 1);
    if (index % 9 == 8) {
      trial.fate = index % 2 ? Fate::BuildFailed : Fate::Wrong;
      trial.reason = "at " + std::to_string(index % 10) + "\nand a second line";
      continue;
    }
    double seconds = index && least ? least * std::pow(most / least, fraction()) : most;
    for (int launch = 0; launch < 5; ++launch)
      trial.times.push_back(seconds * (1 + 0.2 * fraction()));
  }
  if (count)
    tuning.baseline = tuning.trials.front().variant;
  for (size_t index : chooseFinalists(tuning.trials, tuning.baseline))
    for (int round = 0; count > 1 && round < 60; ++round)
      tuning.trials[index].finalTimes.push_back(
          tuning.trials[index].times[0] * (round == 7 ? 9 : 1 + 0.3 * std::pow(fraction(), 4)));
  tuning.ranking = rank(tuning.trials, tuning.baseline);
  return kernel;
}

PageKernel spelt(const std::string &text) {
  PageKernel kernel = sample(12, 1e-3, 2e-3);
  kernel.name = kernel.device = kernel.original = kernel.winner = text;
  kernel.advice = kernel.command = text;
  kernel.warnings = {text};
  kernel.tuning.parameters = {{text, {text, "", std::string(300, 'W'), "行列行列行列行列"}}};
  for (Trial &trial : kernel.tuning.trials)
    trial.reason = text;
  return kernel;
}

} // namespace

int main(int, char **arguments) try {
  auto write = [](const char *path, const TuningPage &page) { writeBytes(path, formatPage(page)); };
  write("one.html", {"one.cl", {sample(1, 2e-5, 2e-5)}});
  write("many.html", {"many.cl", {sample(500, 3e-6, 2)}});

  TuningPage program{"./app", {sample(30, 1e-4, 4e-3), sample(3, 0, 0), sample(0, 0, 0)}};
  program.gain = 1.5;
  program.kernels[0].share = 0.75;
  program.kernels[0].gain = 2.25;
  program.kernels[2].winner = program.kernels[2].command = "";
  program.kernels[2].setback = "its launch was too large to capture";
  write("program.html", program);

  std::string text = readBytes(arguments[1]);
  TuningPage odd{text, {spelt(text), spelt(text)}, {text}};
  odd.kernels[1].winner = "";
  odd.kernels[1].setback = text;
  write("odd.html", odd);
} catch (const std::exception &) {
  return 1;
}
