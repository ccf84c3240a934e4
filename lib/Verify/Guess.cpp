#include "Originals.h"
#include "Recipe.h"
#include "Simulator.h"
#include "Targets.h"
#include "clfold/Verify/Arguments.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <deque>

namespace clfold {
namespace {

using Contents = Recipe::Contents;
using Numbers = Recipe::Numbers;
using Outcome = Judgement::Outcome;

constexpr unsigned mostAttempts = 40;
/// After a launch that works but writes little, this many more look for a better one.
constexpr unsigned mostImprovements = 4;
/// A hang or a crash costs a wait, a new worker and a new build.
constexpr unsigned mostBreakdowns = 3;
constexpr Seconds patience{5};

enum class Trouble {
  None,
  WritesLittle,
  WritesNothing,
  Races,
  Diverges,
  LeavesBuffer,
  LeavesArray, ///< In local or private memory.
  Crashes,
  Hangs,
  CannotRun, ///< Here, whatever the arguments are.
};

struct Attempt {
  WrittenLaunch launch;
  Trouble trouble = Trouble::None;
  std::string detail;
  uint64_t changedValues = 0;
};

Attempt judgeReport(const OclgrindReport &report) {
  if (report.brokeDown)
    return {{}, Trouble::CannotRun, "Oclgrind cannot simulate the original"};
  if (const std::string &stray = report.badWrite.empty() ? report.badRead : report.badWrite;
      !stray.empty()) {
    llvm::StringRef headline = llvm::StringRef(stray).split('\n').first;
    bool isArray = headline.contains("local") || headline.contains("private");
    return {{},
            isArray ? Trouble::LeavesArray : Trouble::LeavesBuffer,
            "the original goes out of bounds\n" + stray};
  }
  if (!report.divergence.empty())
    return {{}, Trouble::Diverges, "only some work-items reach a barrier\n" + report.divergence};
  if (!report.race.empty())
    return {{}, Trouble::Races, "the original has a data race\n" + report.race};
  if (report.isCutShort)
    return {{}, Trouble::LeavesBuffer, "the original draws a flood of complaints from Oclgrind"};
  return {};
}

Attempt judgeRun(const Subject &subject, const Run &run) {
  const std::string &detail = run.judgement.detail;
  if (detail.starts_with("while building"))
    return {{}, Trouble::CannotRun, "the original does not build\n" + detail};
  switch (run.judgement.outcome) {
  case Outcome::Identical: break;
  case Outcome::OutOfBounds:
    return {{}, Trouble::LeavesBuffer, "the original goes out of bounds\n" + detail};
  case Outcome::Crashed: return {{}, Trouble::Crashes, "the original crashed\n" + detail};
  case Outcome::Hung: return {{}, Trouble::Hangs, "the original hangs, or is slow\n" + detail};
  case Outcome::BuildFailed:
    return {{}, Trouble::CannotRun, "the original does not build\n" + detail};
  default: return {{}, Trouble::CannotRun, "the original does not run\n" + detail};
  }
  uint64_t changed = countChanges(subject, *run.results).usefulValues;
  if (changed == 0)
    return {{}, Trouble::WritesNothing, "the launch writes nothing"};
  bool isLittle = 2 * changed < subject.logicalSize().items();
  return {{}, isLittle ? Trouble::WritesLittle : Trouble::None, "", changed};
}

/// How the original is made to build, unless it needs a width of sub-groups.
enum class Form { AsWritten, CountsMapped, Emulated };

/// Searches breadth first, from the first recipe through the changes that each failure suggests.
class Search {
public:
  /// Without a `device`, Oclgrind runs the launches.
  Search(Subject subject, const GivenLaunch &given, Form form, std::optional<TargetDevice> device)
      : subject(std::move(subject)), given(given), form(form), device(std::move(device)),
        sizes(likelySizes(this->subject, given)) {}

  /// The launch that wrote most; if none works, the first of those that failed as most did.
  Attempt run(unsigned &count) {
    unsigned last = mostAttempts;
    unsigned breakdowns = 0;
    while (!open.empty() && attempts.size() < last && breakdowns < mostBreakdowns &&
           (attempts.empty() || std::chrono::steady_clock::now() < given.deadline)) {
      Recipe recipe = open.front();
      open.pop_front();
      WrittenLaunch launch = writeLaunch(subject, given, sizes[recipe.size], recipe);
      auto same = std::ranges::find(attempts, launch, &Attempt::launch);
      if (same != attempts.end()) {
        proposeCures(recipe, same->trouble);
        continue;
      }
      const Attempt &attempt = attempts.emplace_back(tryOut(std::move(launch)));
      if (attempt.trouble == Trouble::None || attempt.trouble == Trouble::CannotRun)
        break;
      if (attempt.trouble == Trouble::WritesLittle)
        last = std::min<unsigned>(last, attempts.size() + mostImprovements);
      breakdowns += attempt.trouble == Trouble::Hangs || attempt.trouble == Trouble::Crashes;
      proposeCures(recipe, attempt.trouble);
    }
    count += attempts.size();
    return *std::ranges::max_element(attempts, {}, [&](const Attempt &attempt) {
      return std::tuple(attempt.changedValues, attempt.trouble == Trouble::CannotRun,
                        std::ranges::count(attempts, attempt.trouble, &Attempt::trouble));
    });
  }

private:
  const PlannedProgram &originalForLaunch() {
    std::pair shape(subject.logicalSize(), subject.launch.geometry.isRagged());
    if (!originals.contains(shape))
      originals[shape] = form == Form::Emulated || findProvidedWidth(subject)
                             ? emulatedOriginal(subject, device ? Lanes::One : Lanes::All)
                             : PlannedProgram{originalAsWritten(
                                   subject, form == Form::AsWritten ? PopcountForm::AsWritten
                                                                    : PopcountForm::Masks)};
    return originals[shape];
  }

  Attempt tryOut(WrittenLaunch launch) {
    setLaunch(subject, launch, given.seed);
    const PlannedProgram &program = originalForLaunch();
    Seconds timeout = std::min<Seconds>(subject.timeout, patience);
    Attempt attempt{{}, Trouble::CannotRun, "Oclgrind is not installed"};
    if (device) {
      // Some drivers finish the build in the first launch.
      attempt = judgeRun(subject, Runner(subject, *device, Runner::Guards::Around)
                                      .run(program, launch.geometry,
                                           std::min<Seconds>(subject.timeout, 4 * patience),
                                           subject.timeout));
    } else if (std::optional<Simulation> simulated =
                   subject.simulator->run(subject, program, launch.geometry, Simulator::Groups::All,
                                          timeout, subject.timeout)) {
      attempt = judgeReport(simulated->report);
      if (attempt.trouble == Trouble::None)
        attempt = judgeRun(subject, simulated->run);
    }
    attempt.launch = std::move(launch);
    return attempt;
  }

  void proposeCures(const Recipe &failed, Trouble trouble) {
    auto vary = [&]<typename Choice>(Choice Recipe::*choice, std::initializer_list<Choice> values) {
      for (Choice value : values) {
        Recipe changed = failed;
        changed.*choice = value;
        if (changed.size < sizes.size() && changed.room <= Recipe::mostRoom &&
            proposed.insert(changed).second)
          open.push_back(changed);
      }
    };
    switch (trouble) {
    case Trouble::WritesLittle:
    case Trouble::WritesNothing:
      vary(&Recipe::contents, {Contents::Ascending});
      vary(&Recipe::numbers, {Numbers::Large, Numbers::Thirteen, Numbers::Bounds});
      vary(&Recipe::contents, {Contents::Tiny, Contents::Zeros});
      vary(&Recipe::numbers, {Numbers::Zero});
      break;
    case Trouble::Races:
      vary(&Recipe::contents, {Contents::Ascending});
      vary(&Recipe::hasOneGroup, {true});
      vary(&Recipe::numbers, {Numbers::Bounds, Numbers::Thirteen, Numbers::Two});
      break;
    case Trouble::Diverges:
      vary(&Recipe::numbers, {Numbers::Large, Numbers::Bounds, Numbers::GroupWidth});
      vary(&Recipe::contents, {Contents::Zeros});
      break;
    case Trouble::LeavesBuffer:
    case Trouble::Crashes:
      vary(&Recipe::room, {failed.room + 1});
      vary(&Recipe::numbers, {Numbers::Bounds, Numbers::Thirteen, Numbers::Two});
      vary(&Recipe::contents, {Contents::Tiny, Contents::Zeros});
      break;
    case Trouble::LeavesArray:
      vary(&Recipe::size, {failed.size + 1});
      vary(&Recipe::numbers, {Numbers::Bounds, Numbers::GroupWidth, Numbers::Two, Numbers::One});
      vary(&Recipe::room, {failed.room + 1});
      vary(&Recipe::contents, {Contents::Zeros});
      break;
    case Trouble::Hangs: {
      // Waiting is dear, so this changes everything at once, and comes first.
      Recipe least{failed.size, true, Numbers::Two, Contents::Tiny, failed.room};
      if (proposed.insert(least).second)
        open.push_front(least);
      vary(&Recipe::contents, {Contents::Zeros});
      return;
    }
    case Trouble::None:
    case Trouble::CannotRun: return;
    }
    vary(&Recipe::size, {failed.size + 1});
  }

  Subject subject;
  const GivenLaunch &given;
  Form form;
  std::map<std::pair<Size, bool>, PlannedProgram> originals; ///< By size, and whether ragged.
  std::optional<TargetDevice> device;
  std::vector<Size> sizes;
  std::deque<Recipe> open{Recipe{}};
  std::set<Recipe> proposed{Recipe{}};
  std::vector<Attempt> attempts;
};

bool isInconclusive(Trouble trouble) {
  return trouble == Trouble::CannotRun || trouble == Trouble::Crashes || trouble == Trouble::Hangs;
}

Attempt searchAnywhere(const Subject &subject, const GivenLaunch &given, Form form,
                       unsigned &count) {
  Attempt best = Search(subject, given, form, std::nullopt).run(count);
  if (!isInconclusive(best.trouble) ||
      (isOclgrind(subject.device.info) && best.trouble != Trouble::CannotRun))
    return best;
  best = Search(subject, given, form, subject.device).run(count);
  if (best.trouble != Trouble::CannotRun)
    return best;
  Subject sized = subject;
  sized.launchAt(best.launch.logicalSize);
  std::optional<TargetDevice> pocl = openPocl(sized);
  return pocl ? Search(subject, given, form, pocl).run(count) : best;
}

} // namespace

void setLaunch(Subject &subject, const WrittenLaunch &launch, uint64_t seed) {
  const Signature &signature = subject.signature;
  subject.launchAt(launch.logicalSize);
  subject.launch = {signature.kernel, launch.geometry};
  for (auto [index, value] : llvm::enumerate(launch.values))
    try {
      subject.launch.arguments.push_back(
          parseArgument(signature, index, value, {seed << 16, subject.device.info.maxBufferBytes}));
    } catch (const LaunchError &error) {
      throw LaunchError("'" + signature.parameters[index].declaration + "': " + error.what());
    }
  checkArguments(subject.launch.arguments);
  subject.sizeLocalArguments();
}

LaunchGuess guessLaunch(const Subject &subject, const GivenLaunch &given) {
  if (llvm::none_of(subject.signature.parameters, [&](const Parameter &parameter) {
        return parameter.kind != Parameter::Kind::Value &&
               parameter.kind != Parameter::Kind::Sampler &&
               parameter.space != Parameter::Space::Local &&
               parameter.space != Parameter::Space::Constant;
      }))
    return {{}, "it has no buffer or image to write to"};
  LaunchGuess guess;
  try {
    Attempt best = searchAnywhere(subject, given, Form::AsWritten, guess.attempts);
    // No driver builds other languages' bit counts.
    if (best.trouble == Trouble::CannotRun)
      if (std::string mapped = standaloneText(subject, subject.source, PopcountForm::Masks);
          llvm::StringRef(mapped).contains("clfold_"))
        best = searchAnywhere(subject, given, Form::CountsMapped, guess.attempts);
    if (best.trouble == Trouble::CannotRun && callsSuppliedBuiltins(subject))
      best = searchAnywhere(subject, given, Form::Emulated, guess.attempts);
    guess.launch = std::move(best.launch);
    guess.obstacle = std::move(best.detail);
  } catch (const LaunchError &error) {
    guess.obstacle = error.what();
  } catch (const Refusal &refusal) {
    guess.obstacle = refusal.what();
  }
  return guess;
}

} // namespace clfold
