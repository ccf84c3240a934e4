#include "Exploration.h"

#include "FirstTiming.h"
#include "clfold/Tune/FoldSearch.h"
#include "clfold/Tune/JointSearch.h"

#include "llvm/ADT/STLExtras.h"

#include <condition_variable>
#include <deque>
#include <future>
#include <list>
#include <mutex>

namespace clfold {
namespace {

using Lock = std::unique_lock<std::mutex>;

/// The header describes the variant, so it may differ where the code does not.
std::string withoutHeader(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF"))
    text.remove_prefix(3);
  while (text.starts_with("//") && text.find('\n') != std::string_view::npos)
    text.remove_prefix(text.find('\n') + 1);
  return std::string(text);
}

/// Does `work` for all at once, and for the first on this thread.
template <typename Each, typename Work> void inParallel(const std::vector<Each> &all, Work work) {
  std::vector<std::future<void>> others;
  for (size_t index = 1; index < all.size(); ++index)
    others.push_back(std::async(std::launch::async, work, std::cref(all[index])));
  work(all.front());
  for (std::future<void> &other : others)
    other.get();
}

/// Each machine goes through rounds of its own. First all its workers fold, build and validate
/// candidates; then those are timed one by one, while nothing else runs there.
class Explorer {
public:
  Explorer(const Space &space, Tuning &tuning, Bench &bench, const Schedule &schedule,
           const Progress &progress)
      : space(space), tuning(tuning), bench(bench), schedule(schedule), progress(progress) {
    for (const Bench::Seat &seat : bench.seats())
      workers.push_back({seat});
    if (space.parameters.empty())
      search = &foldSearch.emplace(space);
    else
      search = &jointSearch.emplace(
          space, [&bench](const MacroChoice &macros) { return bench.spaceFor(macros); });
    queueBaseline();
    recallEarlier();
  }

  std::vector<size_t> run() {
    std::vector<std::vector<size_t>> machines;
    for (auto [index, worker] : llvm::enumerate(workers)) {
      machines.resize(std::max(machines.size(), worker.machine + 1));
      machines[worker.machine].push_back(index);
    }
    inParallel(machines, [this](const std::vector<size_t> &own) {
      guarded([&] {
        while (playRound(own)) {
        }
      });
    });
    tuning.untried = untried();
    bool wasCutShort = std::ranges::count(trials, Fate::Unfinished, &Trial::fate) != 0;
    tuning.end =
        tuning.untried || wasCutShort ? Tuning::End::BudgetUsedUp : Tuning::End::SpaceUsedUp;
    if (jointSearch) {
      tuning.configurations = jointSearch->configurationCount();
      tuning.countedConfigurations = jointSearch->hasListedAll();
    }
    return liveWorkers();
  }

private:
  struct WorkerState : Bench::Seat {
    bool isLost = false;
    bool isSuspect = false; ///< It has died or hung, and has done nothing since.
    std::optional<double> busySince;
    std::optional<double> scale; ///< Makes the times of its device comparable with the others'.
  };

  /// What became of one text, which several variants may give.
  struct Code {
    bool isKnown = false;
    std::optional<double> seconds;
    double cost = 0;
    std::vector<Variant> waiting; ///< Until it is known.
  };

  struct Candidate {
    Trial trial;
    Code *code = nullptr;
    bool counts = true; ///< Unless it is a duplicate, or has gone back to the queue.
  };

  using Round = std::list<Candidate>;
  using Codes = std::map<std::tuple<MacroChoice, Size, std::string>, Code>;

  /// If one thread throws, the others must not use up the budget first.
  template <typename Work> void guarded(Work work) {
    try {
      work();
    } catch (...) {
      hasThrown = true;
      throw;
    }
  }

  template <typename Work> static auto unlocked(Lock &lock, Work work) {
    lock.unlock();
    auto relock = std::shared_ptr<void>(nullptr, [&](void *) { lock.lock(); });
    return work();
  }

  /// And whether it is new. A refusal that repeats itself is a duplicate too.
  std::pair<Codes::iterator, bool> codeOf(const Variant &variant, const Bench::Folded &folded) {
    return codes.try_emplace({variant.macros, variant.logical,
                              folded.text ? withoutHeader(*folded.text) : folded.refusal});
  }

  /// It must not turn out to be the duplicate of one that another worker has folded sooner.
  void queueBaseline() {
    queue.push_back(tuning.baseline);
    search->skip(tuning.baseline);
    owners.insert(tuning.baseline);
    codeOf(tuning.baseline, bench.fold(tuning.baseline));
  }

  void recallEarlier() {
    auto fastest = std::ranges::min_element(space.earlier, {}, [](const Space::Earlier &each) {
      return each.seconds.value_or(INFINITY);
    });
    for (const Space::Earlier &each : space.earlier) {
      search->skip(each.variant);
      if (each.variant == tuning.baseline)
        continue;
      if (&each == &*fastest && each.seconds)
        queue.push_back(each.variant);
      else
        search->record(each.variant, each.seconds, 1);
    }
  }

  size_t untried() const { return queue.size() + search->untried(); }

  std::vector<size_t> liveWorkers() const {
    std::vector<size_t> live;
    for (auto [index, worker] : llvm::enumerate(workers))
      if (!worker.isLost)
        live.push_back(index);
    return live;
  }

  bool mayGoOn() const {
    return untried() && !hasThrown && !bench.isInterrupted() &&
           schedule.leftToExplore() > schedule.usualCost().value_or(0);
  }

  /// Returns whether another may follow.
  bool playRound(std::vector<size_t> own) {
    Lock lock(mutex);
    std::erase_if(own, [&](size_t worker) { return workers[worker].isLost; });
    if (own.empty() || !mayGoOn())
      return false;
    Round round;
    unlocked(lock, [&] {
      inParallel(own, [&](size_t worker) { guarded([&] { prepareSome(worker, own, round); }); });
    });
    // The fastest goes first, so that the others can be seen to be slow.
    std::vector<Candidate *> valid;
    for (Candidate &candidate : round)
      if (candidate.counts && candidate.trial.isValid())
        valid.push_back(&candidate);
    std::ranges::sort(valid, {}, [](const Candidate *each) { return each->trial.seconds(); });
    for (Candidate *candidate : valid)
      time(*candidate, lock);
    for (Candidate &candidate : round)
      if (candidate.counts)
        record(candidate);
    if (round.empty()) // What is left waits for another machine's results.
      recorded.wait_for(lock, std::chrono::milliseconds(20));
    return true;
  }

  /// Longer rounds leave fewer cores idle at their end, but the search learns later.
  bool hasRoom(const Round &round, const std::vector<size_t> &own) const {
    size_t count = std::ranges::count(round, true, &Candidate::counts);
    if (own.size() == 1)
      return count == 0;
    double usual = schedule.usualCost().value_or(INFINITY);
    bool hasStraggler = llvm::any_of(own, [&](size_t worker) {
      return workers[worker].busySince && bench.now() - *workers[worker].busySince > 1.5 * usual;
    });
    return count < (hasStraggler ? 6 : 2) * own.size();
  }

  void prepareSome(size_t worker, const std::vector<size_t> &own, Round &round) {
    Lock lock(mutex);
    if (workers[worker].isSuspect)
      examine(worker, lock);
    while (!workers[worker].isLost && !workers[worker].isSuspect && hasRoom(round, own) &&
           mayGoOn()) {
      double start = bench.now();
      std::optional<Variant> variant = nextFor(worker);
      searchSeconds += bench.now() - start;
      if (!variant)
        return;
      Candidate &candidate = round.emplace_back();
      candidate.trial.variant = std::move(*variant);
      candidate.trial.worker = worker;
      workers[worker].busySince = start;
      prepare(candidate, lock);
      workers[worker].busySince.reset();
    }
  }

  std::optional<Variant> nextFor(size_t worker) {
    // The first worker has built the baseline for the reference.
    auto queued = llvm::find_if(queue, [&](const Variant &variant) {
      return variant != tuning.baseline || worker == 0 || workers.front().isLost;
    });
    if (queued == queue.end())
      return search->next();
    Variant variant = std::move(*queued);
    queue.erase(queued);
    return variant;
  }

  void prepare(Candidate &candidate, Lock &lock) {
    Trial &trial = candidate.trial;
    const Variant &variant = trial.variant;
    trial.started = std::chrono::system_clock::now();
    double start = bench.now();
    Bench::Folded folded = unlocked(lock, [&] { return bench.fold(variant); });
    trial.foldSeconds = bench.now() - start;
    auto [same, isNew] = codeOf(variant, folded);
    Code &code = same->second;
    if (!isNew && !owners.erase(variant)) {
      ++tuning.duplicates;
      candidate.counts = false;
      code.waiting.push_back(variant);
      return teach(code);
    }
    candidate.code = &code;
    trial.searchSeconds = std::exchange(searchSeconds, 0);
    if (!folded.text) {
      trial.fate = Fate::Refused;
      trial.reason = std::move(folded.refusal);
      return;
    }
    trial.text = std::move(*folded.text);
    progress.trying(variant);
    start = bench.now();
    Limit limit = limitNow();
    static_cast<Measurement &>(trial) =
        unlocked(lock, [&] { return bench.validate(trial, limit.seconds, trial.worker); });
    trial.deviceSeconds = bench.now() - start;
    noteFailure(candidate, limit);
  }

  struct Limit {
    double seconds;
    bool isTheBudgets; ///< The candidate would have had longer.
  };

  Limit limitNow() const {
    double available = std::max(schedule.leftToExplore(), 0.0);
    double wanted = schedule.patience(!untried());
    return {std::clamp(wanted, 0.0, available), available < wanted};
  }

  void noteFailure(Candidate &candidate, const Limit &limit) {
    Trial &trial = candidate.trial;
    bool isAbsent = trial.harm == Harm::WorkerAbsent;
    if ((trial.fate == Fate::TimedOut && limit.isTheBudgets) ||
        (isAbsent && schedule.leftToExplore() <= 0)) {
      trial.fate = Fate::Unfinished;
      trial.reason = "the budget ran out";
    }
    if (trial.fate == Fate::Unfinished || trial.harm == Harm::None || liveWorkers().size() < 2)
      return;
    workers[trial.worker].isSuspect = true;
    if (!isAbsent)
      return;
    retire(trial.worker, trial.reason);
    queue.push_back(trial.variant);
    owners.insert(trial.variant);
    candidate.counts = false;
  }

  void retire(size_t worker, const std::string &reason) {
    if (!std::exchange(workers[worker].isLost, true))
      progress.lost(reason);
  }

  /// Either its last candidate was to blame, or it would fail every other too.
  void examine(size_t worker, Lock &lock) {
    // With nothing to examine it by, it waits for the others, unless they all wait too.
    workers[worker].isSuspect = !leader && llvm::any_of(workers, [](const WorkerState &other) {
      return !other.isLost && !other.isSuspect;
    });
    if (!leader || liveWorkers().size() < 2)
      return;
    Trial sound = *leader;
    Limit limit = limitNow();
    workers[worker].busySince = bench.now();
    Measurement measured =
        unlocked(lock, [&] { return bench.validate(sound, limit.seconds, worker); });
    workers[worker].busySince.reset();
    if (measured.fate != Fate::Valid && measured.fate != Fate::Unfinished &&
        schedule.leftToExplore() > 0 && liveWorkers().size() > 1)
      retire(worker, measured.reason);
  }

  /// Other builds may have run beside that launch, and some drivers count their own into it.
  bool firstLaunchRulesOut(const Trial &trial, double scale) const {
    return leader && trial.variant != tuning.baseline && trial.seconds() > 0.03 &&
           scale * trial.seconds() > 4 * leader->seconds() &&
           soundFirstLaunches > 2 * oddFirstLaunches;
  }

  void time(Candidate &candidate, Lock &lock) {
    using Pairing = TimingOrder::Pairing;
    Trial &trial = candidate.trial;
    if (workers[trial.worker].isLost)
      trial.worker = liveWorkers().front();
    size_t device = workers[trial.worker].device;
    std::optional<double> &scale = workers[device].scale;
    bool isForeign = leader && workers[leader->worker].device != device;
    if (isForeign && !workers[workers[leader->worker].device].scale)
      workers[workers[leader->worker].device].scale = 1;
    if (!bench.isInterrupted() &&
        !(firstLaunchRulesOut(trial, scale.value_or(1)) && (scale || !isForeign))) {
      // Its build is paid for, so it may take a little from the final.
      Limit limit = limitNow();
      limit.seconds = std::max(limit.seconds, schedule.left() / 8);
      TimingOrder order{trial,
                        trial.worker,
                        bench.now() + limit.seconds,
                        scale.value_or(1),
                        leader,
                        !isForeign ? Pairing::Never
                        : scale    ? Pairing::IfClose
                                   : Pairing::Always};
      FirstTiming timing = unlocked(lock, [&] { return timeFirst(bench, order); });
      trial.benchmarkSeconds = timing.seconds;
      trial.deviceSeconds += timing.seconds;
      if (timing.fate != Fate::Valid) {
        static_cast<Upshot &>(trial) = timing;
        trial.times.clear();
        return noteFailure(candidate, limit);
      }
      if (std::vector<double> &times = timing.times.front(); !times.empty()) {
        ++(trial.seconds() < 3 * lowerQuartile(times) ? soundFirstLaunches : oddFirstLaunches);
        trial.times = std::move(times);
      }
      if (timing.scale)
        rescale(device, *timing.scale);
    }
    for (double &seconds : trial.times)
      seconds *= scale.value_or(1);
    if (!leader || trial.seconds() < leader->seconds())
      leader = trial;
  }

  void rescale(size_t device, double scale) {
    if (std::exchange(workers[device].scale, scale))
      return;
    for (Trial &earlier : trials)
      if (workers[earlier.worker].device == device)
        for (double &seconds : earlier.times)
          seconds *= scale;
  }

  /// The fold is blamed only where the kernel is known to work.
  void layBlame(Trial &trial) {
    const Variant &variant = trial.variant;
    if (trial.isValid()) {
      workingMacros.insert(variant.macros);
      workingSizes.emplace(variant.macros, variant.logical);
    }
    if (workingSizes.contains({variant.macros, variant.logical}))
      return;
    if (trial.fate == Fate::Wrong)
      trial.fate =
          workingMacros.contains(variant.macros) ? Fate::SizeDependent : Fate::MacroDependent;
    // With several workers, a crash may be the worker's own.
    bool crashes = trial.fate == Fate::Crashed && workers[trial.worker].device == 0;
    if (crashes || trial.fate == Fate::SizeDependent || trial.fate == Fate::MacroDependent)
      search->dropFoldsOf(variant);
  }

  void teach(Code &code) {
    double start = bench.now();
    if (code.isKnown)
      for (const Variant &variant : std::exchange(code.waiting, {}))
        search->record(variant, code.seconds, code.cost);
    searchSeconds += bench.now() - start;
  }

  void record(Candidate &candidate) {
    Trial &trial = candidate.trial;
    layBlame(trial);
    Code &code = *candidate.code;
    code.isKnown = true;
    code.seconds = trial.isValid() ? std::optional(trial.seconds()) : std::nullopt;
    // A quick failure must not make its neighbours look like bargains.
    code.cost = std::max(trial.foldSeconds + trial.deviceSeconds,
                         trial.isValid() ? 0 : schedule.usualCost().value_or(1));
    code.waiting.insert(code.waiting.begin(), trial.variant);
    teach(code);
    trial.finished = bench.now();
    progress.tried(trials.emplace_back(std::move(trial)));
    recorded.notify_all();
  }

  const Space &space;
  Tuning &tuning;
  Bench &bench;
  const Schedule &schedule;
  const Progress &progress;
  std::atomic<bool> hasThrown = false;

  std::mutex mutex; ///< For `tuning`, `progress` and all that follows.
  std::condition_variable recorded;
  std::vector<Trial> &trials = tuning.trials;
  std::vector<WorkerState> workers;
  std::optional<FoldSearch> foldSearch;
  std::optional<JointSearch> jointSearch;
  Search *search = nullptr;
  std::deque<Variant> queue; ///< These come before what the search proposes.
  std::set<Variant> owners;  ///< Those of them that already have their place in `codes`.
  Codes codes;
  std::set<MacroChoice> workingMacros{space.macros};
  std::set<std::pair<MacroChoice, Size>> workingSizes{{space.macros, space.logical}};
  std::optional<Trial> leader;   ///< The fastest so far.
  size_t soundFirstLaunches = 0; ///< Those that took about as long as the timed ones.
  size_t oddFirstLaunches = 0;
  double searchSeconds = 0; ///< Since the last trial.
};

} // namespace

std::vector<size_t> explore(const Space &space, Tuning &tuning, Bench &bench,
                            const Schedule &schedule, const Progress &progress) {
  return Explorer(space, tuning, bench, schedule, progress).run();
}

} // namespace clfold
