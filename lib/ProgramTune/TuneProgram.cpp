#include "clfold/ProgramTune/TuneProgram.h"

#include "SiteTuner.h"
#include "clfold/Device/WorkerCommand.h"
#include "clfold/FoldsFile/FoldsFile.h"
#include "clfold/Frontend/Files.h"
#include "clfold/Layer/Environment.h"
#include "clfold/ProgramTune/Slices.h"
#include "clfold/Scratch/ScratchFolder.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <csignal>
#include <iostream>

namespace clfold {
namespace {

using Clock = std::chrono::steady_clock;

/// No kernel below this can change the program's time noticeably.
constexpr double leastShare = 0.003;

Interruption interruption;

/// No signal ends us at once, since the captures would stay behind.
void catchSignals() {
  struct sigaction action{};
  action.sa_handler = [](int) {
    ++interruption.signals;
    interruption.stopsWorkers = true;
  };
  action.sa_flags = SA_RESTART;
  sigset_t none;
  sigemptyset(&none);
  for (int signal : {SIGINT, SIGTERM, SIGHUP})
    sigaction(signal, &action, nullptr);
  sigprocmask(SIG_SETMASK, &none, nullptr);
}

struct Entrant {
  TimedSite site;
  Standing standing;
  double untunedSeconds = 0;
  SiteTurn turn;

  double gain() const { return standing.winner ? standing.winner->gain : 1; }
  double seconds() const { return untunedSeconds / gain(); }
};

class ProgramTuner {
public:
  ProgramTuner(const std::filesystem::path &ledger, std::string foldsFile, std::ostream &out)
      : foldsFile(std::move(foldsFile)), out(out) {
    std::map<std::string, unsigned> namesakes;
    for (TimedSite &site : readLedger(ledger)) {
      Entrant &entrant = entrants.emplace_back(std::move(site));
      entrant.standing = loadStanding(this->foldsFile, entrant.site);
      // The program ran with the earlier winners.
      entrant.untunedSeconds = entrant.site.seconds * entrant.gain();
      entrant.turn = {{.setback = entrant.site.obstacle}, entrant.site.obstacle.empty()};
      ++namesakes[entrant.site.title()];
    }
    std::ranges::sort(entrants, std::greater(), &Entrant::untunedSeconds);
    for (const Entrant &entrant : entrants)
      titles.push_back(entrant.site.title() + (namesakes[entrant.site.title()] > 1
                                                   ? " [" + entrant.site.facts.text("program") + "]"
                                                   : ""));
  }

  /// What one kernel leaves over goes to the next, and what is left at the end starts a new round.
  void spend(double budget) {
    Clock::time_point start = Clock::now();
    auto left = [&] { return budget - Seconds(Clock::now() - start).count(); };
    double least = std::min(leastSlice, budget) / 2;
    std::vector<Entrant *> round;
    double kept = 0;
    while (left() >= least && !interruption.signals) {
      if (round.empty()) {
        round = openEntrants();
        // The first winners change the shares, so half is kept until they are known.
        bool isFirst = left() > budget - least;
        kept =
            isFirst && round.size() > 1 && budget >= 3 * leastSlice * round.size() ? budget / 2 : 0;
      }
      if (round.empty())
        break;
      std::vector<Prospect> prospects;
      prospects.reserve(round.size());
      for (const Entrant *entrant : round)
        prospects.push_back(prospectOf(*entrant));
      takeTurn(*round.front(), firstSlice(prospects, std::max(left() - kept, least)));
      round.erase(round.begin());
    }
  }

  TuningPage page() const {
    TuningPage page;
    double untuned = sum(&Entrant::untunedSeconds);
    for (auto [entrant, title] : llvm::zip(entrants, titles)) {
      PageKernel &kernel = page.kernels.emplace_back(entrant.turn.shown);
      kernel.name = title;
      kernel.share = untuned ? entrant.untunedSeconds / untuned : 0;
      if (const std::optional<ProgramWinner> &winner = entrant.standing.winner) {
        kernel.winner = winner->text;
        kernel.gain = winner->gain;
        kernel.advice = winner->variant.describe(winner->variant.logical);
        kernel.setback.clear();
        if (!winner->doubt.empty())
          kernel.warnings.push_back(winner->doubt);
      } else if (kernel.setback.empty()) {
        kernel.setback = !untuned                                 ? "the driver tells no times"
                         : prospectOf(entrant).share < leastShare ? "it takes too little time"
                         : interruption.signals                   ? "interrupted"
                                                                  : "the budget ran out";
      }
    }
    if (untuned)
      page.gain = untuned / sum(&Entrant::seconds);
    return page;
  }

private:
  template <class Member> double sum(Member member) const {
    double total = 0;
    for (const Entrant &entrant : entrants)
      total += std::invoke(member, entrant);
    return total;
  }

  Prospect prospectOf(const Entrant &entrant) const {
    double total = sum(&Entrant::seconds);
    return {total ? entrant.seconds() / total : 0, entrant.standing.secondsSearched};
  }

  std::vector<Entrant *> openEntrants() {
    std::vector<Entrant *> open;
    for (Entrant &entrant : entrants)
      if (entrant.turn.hasMoreToTry && prospectOf(entrant).share >= leastShare)
        open.push_back(&entrant);
    std::ranges::sort(open, std::greater(),
                      [&](const Entrant *entrant) { return prospectOf(*entrant).weight(); });
    return open;
  }

  void takeTurn(Entrant &entrant, double seconds) {
    out << llvm::formatv("clfold: tuning {0} for {1:f0} s\n", titles[&entrant - entrants.data()],
                         seconds)
               .str();
    entrant.turn = tuneSite(entrant.site, entrant.standing, seconds, interruption);
    saveStanding(foldsFile, entrant.site, entrant.standing);
  }

  std::string foldsFile;
  std::ostream &out;
  std::vector<Entrant> entrants;
  std::vector<std::string> titles;
};

std::string summarise(const TuningPage &page) {
  if (page.kernels.empty())
    return "clfold: the program launched no kernel, so nothing is tuned\n";
  constexpr size_t mostWithoutWinner = 12;
  std::string text =
      llvm::formatv("clfold: with the winners, the program's kernels are {0:f2} times as fast\n"
                    "   share    gain  kernel\n",
                    page.gain.value_or(1));
  size_t withoutWinner = 0;
  for (const PageKernel &kernel : page.kernels) {
    if (!kernel.gain && ++withoutWinner > mostWithoutWinner)
      continue;
    text += llvm::formatv(
        "  {0,5:f1}%  {1,6}  {2}: {3}\n", 100 * *kernel.share,
        kernel.gain ? llvm::formatv("{0:f2}", *kernel.gain).str() : "-", kernel.name,
        kernel.gain ? kernel.advice : llvm::StringRef(kernel.setback).split('\n').first);
    for (const std::string &warning : kernel.warnings)
      text += "                  warning: " + warning + "\n";
  }
  if (withoutWinner > mostWithoutWinner)
    text += "  and " + std::to_string(withoutWinner - mostWithoutWinner) +
            " smaller ones without a winner\n";
  return text;
}

} // namespace

ChildEnd tuneProgram(RunOptions run, const ProgramTuning &options,
                     const std::vector<std::string> &command) {
  auto &variables = run.variables;
  if (!variables.contains(environment::folds))
    throw UsageError("--tune needs --folds FILE, to keep the winners in");
  if (run.printsVariables)
    throw UsageError("--tune runs the program, so it does not go with --print-env");
  const std::string foldsFile = variables[environment::folds];
  checkNothingIsReplaced({options.report}, {foldsFile});
  checkWritable(options.report);
  if (std::filesystem::exists(foldsFile))
    updateFoldsFile(foldsFile, [](FoldsFile &) { return false; });
  std::ostream nowhere(nullptr);
  std::ostream &out = variables.contains(environment::quiet) ? nowhere : std::cerr;
  std::vector<std::string> warnings;
  if (variables.contains(environment::profile)) {
    warnings.emplace_back("kernels are timed on this device and not on the profile's, so the "
                          "winners serve only here");
    out << "clfold: warning: " << warnings.back() << "\n";
  }

  ScratchFolder ledger;
  variables[environment::ledger] = ledger.path();
  ChildEnd end = runUnderLayer(run, command);
  if (end.signal || !end.failure.empty())
    return end;
  catchSignals();
  ProgramTuner tuner(ledger.path(), foldsFile, out);
  tuner.spend(options.budget);
  TuningPage page = tuner.page();
  page.title = shellLine(command);
  page.warnings = warnings;
  out << summarise(page);
  if (!options.report.empty())
    replaceOutput(options.report, formatPage(page));
  return end;
}

} // namespace clfold
