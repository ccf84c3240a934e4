#include "clfold/Tune/JointSearch.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

#include <algorithm>
#include <cmath>

namespace clfold {
namespace {

constexpr size_t mostOpenings = 4;
constexpr size_t mostFarConfigurations = 8;
constexpr size_t keptUnopened = 200;
constexpr size_t leadingConfigurations = 3;
constexpr size_t mostFoldsWeighed = 250;
constexpr size_t mostSamples = 128;
constexpr double leastSeconds = 1e-9;

/// What works for one kind of fold says little of the others.
enum class FoldKind { Unfolded, OneLane, Lanes };

FoldKind kindOf(const Variant &variant) {
  return !variant.folds()                ? FoldKind::Unfolded
         : variant.physical.items() == 1 ? FoldKind::OneLane
                                         : FoldKind::Lanes;
}

/// Numbers lie between 0 and 1 by their order. Other values are all equally far apart.
std::vector<double> coordinatesOf(const TuningParameter &parameter) {
  size_t count = parameter.values.size();
  std::vector<std::pair<double, size_t>> order(count);
  bool areNumbers = true;
  for (size_t index = 0; index < count; ++index) {
    areNumbers &= !llvm::StringRef(parameter.values[index]).getAsDouble(order[index].first) &&
                  std::isfinite(order[index].first);
    order[index].second = index;
  }
  if (areNumbers)
    std::ranges::sort(order);
  std::vector<double> coordinates(count);
  for (size_t place = 0; place < count; ++place)
    coordinates[order[place].second] = place / (areNumbers && count > 1 ? count - 1.0 : 1.0);
  return coordinates;
}

/// In the order of `pointOf`.
std::vector<double> firstRelevance(const Space &space) {
  std::vector<double> relevance{1.2, 0.4, 0.3, 0.2, 0.4, 0.2, 0.2, 0.2, 0.2};
  auto varied = std::ranges::count_if(
      space.parameters, [](const TuningParameter &each) { return each.values.size() > 1; });
  for (const TuningParameter &parameter : space.parameters)
    relevance.push_back(parameter.values.size() > 1 ? 3 / std::max<double>(varied, 3) : 1e-3);
  return relevance;
}

/// The differences among fast variants matter more than those among slow ones.
double valueOf(double timeOverBest) { return std::log1p(std::log(timeOverBest)); }

} // namespace

JointSearch::JointSearch(const Space &first, Opener opener)
    : first(first), opener(std::move(opener)), surrogate(firstRelevance(first)),
      openings(first.openings()) {
  for (const TuningParameter &parameter : first.parameters)
    coordinates.push_back(coordinatesOf(parameter));
  openings.resize(std::min(openings.size(), mostOpenings));
  configurations[first.macros] = {
      .space = first, .foldsLeft = first.variants().size(), .hasAnswered = true};
  refill();
}

JointSearch::Configuration &JointSearch::open(const MacroChoice &macros) {
  auto [entry, isNew] = configurations.try_emplace(macros);
  Configuration &configuration = entry->second;
  if (isNew) {
    std::erase(unopened, macros);
    configuration.space = opener(macros);
    configuration.foldsLeft = configuration.space ? configuration.space->variants().size() : 0;
  }
  return configuration;
}

bool JointSearch::mayOpenMore() const {
  return !first.mostChoices || configurations.size() < *first.mostChoices;
}

void JointSearch::refill() {
  while (unopened.size() < keptUnopened) {
    std::optional<MacroChoice> macros = walk.next();
    if (!macros)
      return;
    if (!configurations.contains(*macros))
      unopened.push_back(std::move(*macros));
  }
}

Surrogate::Point JointSearch::pointOf(const Variant &variant) const {
  FoldKind kind = kindOf(variant);
  auto ofLanes = [&](uint64_t lanes) {
    return kind == FoldKind::Lanes ? std::log2(lanes) / 10 : 0;
  };
  auto known = configurations.find(variant.macros);
  bool hasOtherSize = known != configurations.end() && known->second.space &&
                      known->second.space->logical != variant.logical;
  Surrogate::Point point{static_cast<double>(kind),
                         ofLanes(variant.physical.items()),
                         ofLanes(variant.physical[0]),
                         hasOtherSize ? 1 + std::log2(variant.logical.items()) / 10 : 0,
                         variant.jam ? static_cast<double>(*variant.jam) : 0.5,
                         variant.unroll ? static_cast<double>(*variant.unroll > 1) : 0.25,
                         static_cast<double>(variant.layout),
                         static_cast<double>(variant.popcount),
                         static_cast<double>(variant.optimises)};
  for (auto [byValue, value] : llvm::zip_equal(coordinates, variant.macros))
    point.push_back(byValue[value]);
  return point;
}

void JointSearch::refit() {
  std::vector<const Lesson *> kept;
  double best = INFINITY;
  double worst = 0;
  for (const Lesson &lesson : lessons) {
    kept.push_back(&lesson);
    best = std::min(best, lesson.seconds.value_or(INFINITY));
    worst = std::max(worst, lesson.seconds.value_or(0));
  }
  if (kept.size() > mostSamples) { // The fastest, and the latest.
    auto latest = kept.end() - mostSamples / 2;
    std::ranges::sort(kept.begin(), latest, {}, [](const Lesson *lesson) {
      return std::pair(lesson->seconds.value_or(INFINITY), lesson);
    });
    kept.erase(kept.begin() + mostSamples / 2, latest);
  }
  std::vector<Surrogate::Sample> samples;
  samples.reserve(kept.size() + pending.size());
  for (const Lesson *lesson : kept)
    samples.push_back(
        {pointOf(lesson->variant),
         valueOf(lesson->seconds ? *lesson->seconds / best : std::max(worst / best, 3.0)),
         std::log(lesson->cost)});
  surrogate.fit(samples);
  if (lessons.size() >= lessonsAtReweighing + 4 + lessons.size() / 16) {
    lessonsAtReweighing = lessons.size();
    surrogate.reweigh();
  }
  // As if those in the works had turned out as expected, so that the next one is not their twin.
  for (const Variant &variant : pending) {
    Surrogate::Forecast forecast = surrogate.at(pointOf(variant));
    samples.push_back({pointOf(variant), std::max(forecast.mean, 0.0), forecast.logCost});
  }
  surrogate.fit(std::move(samples));
}

std::vector<MacroChoice> JointSearch::fastestConfigurations() const {
  std::vector<MacroChoice> order;
  for (const auto &[macros, configuration] : configurations)
    if (configuration.hasAnswered)
      order.push_back(macros);
  std::ranges::sort(order, {}, [&](const MacroChoice &macros) {
    return std::pair(configurations.at(macros).bestSeconds, macros);
  });
  return order;
}

/// The fastest variant of each kind, the fastest first; or else the cost model's favourite.
std::vector<Variant> JointSearch::exemplars() const {
  std::vector<std::pair<double, const Lesson *>> order;
  for (const Lesson &lesson : lessons)
    if (lesson.seconds)
      order.emplace_back(*lesson.seconds, &lesson);
  std::ranges::sort(order);
  std::vector<Variant> found;
  for (const auto &[seconds, lesson] : order)
    if (!std::ranges::count(found, kindOf(lesson->variant), kindOf))
      found.push_back(lesson->variant);
  if (found.empty())
    found = {
        std::ranges::min(openings, {}, [&](const Variant &each) { return first.guess(each); })};
  return found;
}

double JointSearch::promiseOf(const Variant &variant, double handicap) const {
  Surrogate::Forecast forecast = surrogate.at(pointOf(variant));
  forecast.mean += handicap;
  return forecast.improvement(0) / std::exp(forecast.logCost);
}

/// The one of which least is known.
std::optional<JointSearch::Offer> JointSearch::offerFarConfiguration() const {
  std::optional<Offer> best;
  Variant variant = exemplars().front();
  // Among more, the corners of the space would always win.
  for (const MacroChoice &macros : llvm::ArrayRef(unopened).take_front(mostFarConfigurations)) {
    variant.macros = macros;
    if (double doubt = surrogate.at(pointOf(variant)).deviation; !best || doubt > best->promise)
      best = {variant, doubt};
  }
  return best;
}

std::optional<JointSearch::Offer> JointSearch::offerConfiguration() {
  if (!mayOpenMore())
    return std::nullopt;
  std::set<MacroChoice> pool(unopened.begin(), unopened.end());
  std::vector<MacroChoice> fastest = fastestConfigurations();
  for (const MacroChoice &leader : llvm::ArrayRef(fastest).take_front(leadingConfigurations))
    for (MacroChoice &macros : walk.around(leader))
      if (!configurations.contains(macros))
        pool.insert(std::move(macros));
  std::optional<Offer> best;
  for (Variant variant : exemplars())
    for (const MacroChoice &macros : pool) {
      variant.macros = macros;
      if (double promise = promiseOf(variant); !best || promise > best->promise)
        best = {variant, promise};
    }
  return best;
}

std::vector<Variant> JointSearch::foldsLeftOf(Configuration &configuration) {
  std::vector<Variant> folds = configuration.space->variants();
  std::erase_if(folds, [&](const Variant &variant) {
    return taken.contains(variant) || configuration.droppedSizes.contains(variant.logical);
  });
  configuration.foldsLeft = folds.size();
  return folds;
}

std::optional<JointSearch::Offer> JointSearch::offerFold() {
  std::optional<Offer> best;
  std::vector<Variant> styles = exemplars();
  size_t leaders = 0;
  for (const MacroChoice &macros : fastestConfigurations()) {
    Configuration &configuration = configurations.at(macros);
    if (!configuration.foldsLeft)
      continue;
    const Space &space = *configuration.space;
    auto weigh = [&](const Variant &variant, double handicap) {
      if (double promise = promiseOf(variant, handicap); !best || promise > best->promise)
        best = {variant, promise};
    };
    // A configuration may have met the wrong kind of fold.
    for (const Variant &style : styles)
      if (Variant variant = space.foldedLike(style); !taken.contains(variant))
        weigh(variant, 0);
    if (leaders == leadingConfigurations)
      continue;
    std::vector<Variant> folds = foldsLeftOf(configuration);
    leaders += !folds.empty();
    // The cost model speaks for what has not been measured.
    Variant usual = space.foldedLike(styles.front());
    std::vector<std::pair<double, size_t>> handicaps;
    for (auto [index, variant] : llvm::enumerate(folds))
      handicaps.emplace_back(std::log(std::max(space.guess(variant) / space.guess(usual), 1.0)) / 2,
                             index);
    std::ranges::sort(handicaps);
    for (auto [place, entry] : llvm::enumerate(handicaps))
      if (const Variant &variant = folds[entry.second];
          place < mostFoldsWeighed || variant.physical == usual.physical)
        weigh(variant, entry.first);
  }
  return best;
}

Variant JointSearch::take(Variant variant) {
  bool isNew = !configurations.contains(variant.macros);
  Configuration &configuration = open(variant.macros);
  if (configuration.space && isNew)
    variant = configuration.space->foldedLike(variant);
  taken.insert(variant);
  pending.insert(variant);
  if (configuration.foldsLeft)
    foldsLeftOf(configuration);
  refill();
  return variant;
}

std::optional<Variant> JointSearch::next() {
  for (const Variant &opening : openings)
    if (!taken.contains(opening) &&
        !configurations.at(first.macros).droppedSizes.contains(opening.logical))
      return take(opening);
  if (unopened.empty())
    refill();
  refit();
  std::optional<Offer> offer;
  if (mayOpenMore() &&
      configurations.size() <= std::min(first.parameters.size() + 2, mostFarConfigurations))
    offer = offerFarConfiguration();
  if (offer)
    return take(offer->variant);

  // The model may be wrong, so neither kind of move ever starves.
  size_t phase = turn++ % 4;
  offer = phase == 1 ? offerFold() : offerConfiguration();
  if (!offer || phase == 3)
    if (std::optional<Offer> other = phase == 1 ? offerConfiguration() : offerFold();
        other && (!offer || other->promise > offer->promise))
      offer = std::move(other);
  return offer ? std::optional(take(offer->variant)) : std::nullopt;
}

void JointSearch::record(const Variant &variant, std::optional<double> seconds, double cost) {
  if (seconds)
    seconds = std::max(*seconds, leastSeconds);
  pending.erase(variant);
  lessons.push_back({variant, seconds, std::max(cost, 1e-3)});
  Configuration &configuration = open(variant.macros);
  configuration.hasAnswered = true;
  configuration.bestSeconds = std::min(configuration.bestSeconds, seconds.value_or(INFINITY));
}

void JointSearch::dropFoldsOf(const Variant &variant) {
  Configuration &configuration = open(variant.macros);
  configuration.droppedSizes.insert(variant.logical);
  if (!configuration.space || variant.logical == configuration.space->logical)
    configuration.foldsLeft = 0;
  else if (configuration.foldsLeft)
    foldsLeftOf(configuration);
}

double JointSearch::configurationCount() const {
  return std::max<double>(walk.isOver() ? 0 : walk.allowed(),
                          configurations.size() + unopened.size());
}

size_t JointSearch::untried() const {
  double count =
      std::max(configurationCount() - configurations.size(), walk.isCounted() ? 0.0 : 1.0);
  if (!mayOpenMore())
    count = 0;
  for (const Configuration &configuration : llvm::make_second_range(configurations))
    count += configuration.foldsLeft;
  return static_cast<size_t>(std::min(count, 1e18));
}

} // namespace clfold
