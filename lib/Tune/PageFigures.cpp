#include "PageFigures.h"

#include "clfold/Tune/Results.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <cmath>
#include <map>

namespace clfold {
namespace {

constexpr size_t mostRows = 32;
constexpr size_t mostWithoutFinal = 5;
constexpr double outlierFactor = 1.5;

std::pair<std::tuple<uint64_t, Size>, std::string> valueOfSize(const Size &size) {
  return {{size.items(), size}, size.str()};
}

struct FoldChoice {
  using Value = std::pair<uint64_t, std::string>;

  const char *name;
  Value (*valueOf)(const Variant &);
};

const FoldChoice foldChoices[] = {
    {"Layout",
     [](const Variant &variant) {
       bool isStrided = variant.layout == Layout::Strided;
       return FoldChoice::Value(!isStrided, isStrided ? "strided" : "blocked");
     }},
    {"Unrolling",
     [](const Variant &variant) {
       return variant.unroll
                  ? FoldChoice::Value(*variant.unroll + 1, std::to_string(*variant.unroll))
                  : FoldChoice::Value(0, "default");
     }},
    {"Jamming",
     [](const Variant &variant) {
       return variant.jam ? FoldChoice::Value(1, *variant.jam ? "on" : "off")
                          : FoldChoice::Value(0, "default");
     }},
    {"Optimiser",
     [](const Variant &variant) {
       return FoldChoice::Value(!variant.optimises, variant.optimises ? "on" : "off");
     }},
    {"Bit counts", [](const Variant &variant) {
       return FoldChoice::Value(0, variant.popcount == PopcountForm::Builtin ? "builtin"
                                   : variant.popcount == PopcountForm::Masks ? "masks"
                                                                             : "as written");
     }}};

ChartAxis axisFor(const Tuning &tuning) {
  std::vector<double> seconds;
  for (const Trial &trial : tuning.trials)
    if (isTimed(trial))
      seconds.push_back(trial.seconds());
  return ChartAxis::fitting(seconds);
}

std::vector<double> sortedLaunches(const Trial &trial) {
  std::vector<double> times = trial.finalTimes.empty() ? trial.times : trial.finalTimes;
  std::ranges::sort(times);
  return times;
}

double quartile(const std::vector<double> &sorted, size_t which) {
  return sorted[(sorted.size() - 1) * which / 4];
}

} // namespace

std::string typesetSeconds(double seconds) {
  std::string text = formatSeconds(seconds);
  return text.ends_with("us") ? text.replace(text.size() - 2, 1, "µ") : text;
}

bool isTimed(const Trial &trial) { return trial.isValid() && std::isfinite(trial.seconds()); }

PageFigures::PageFigures(const Tuning &tuning, std::string firstName)
    : tuning(tuning), firstName(std::move(firstName)), ranks(tuning.trials.size()),
      axis(axisFor(tuning)) {
  for (auto [place, trial] : llvm::enumerate(tuning.ranking))
    ranks[trial] = place + 1;
}

ChartPoint PageFigures::pointOf(size_t index) const {
  const Trial &trial = tuning.trials[index];
  using Mark = ChartPoint::Mark;
  return {trial.seconds(),
          &trial == tuning.winner()          ? Mark::Winner
          : trial.variant == tuning.baseline ? Mark::Baseline
                                             : Mark::Plain,
          "#" + std::to_string(ranks[index]) + ": " + typesetSeconds(trial.seconds())};
}

Html PageFigures::key() const {
  Html html("<p class='aside key' aria-hidden='true'><span><i class='winner'>◆</i> {}</span> ",
            firstName);
  if (const Trial *baseline = tuning.validBaseline(); baseline && baseline != tuning.winner())
    html.add("<span><i class='baseline'>□</i> baseline</span> ");
  return html.add("<span><i class='plain'>●</i> another candidate</span></p>\n");
}

template <class ValueOf>
std::vector<PageFigures::Group> PageFigures::groupBy(ValueOf valueOf) const {
  std::map<decltype(valueOf(tuning.baseline)), std::vector<size_t>> byValue;
  for (size_t index : tuning.ranking)
    byValue[valueOf(tuning.trials[index].variant)].push_back(index);
  std::vector<Group> groups;
  for (auto &[value, trials] : byValue) {
    std::ranges::sort(trials, {}, [&](size_t index) {
      return isTimed(tuning.trials[index]) ? tuning.trials[index].seconds() : INFINITY;
    });
    groups.push_back({value.second, std::move(trials)});
  }
  return groups;
}

std::vector<PageFigures::Group> PageFigures::groupByMacro(size_t parameter) const {
  const std::vector<std::string> &values = tuning.parameters[parameter].values;
  // The value that gives the expected result comes first in the list, whatever its size.
  std::vector<double> numbers(values.size());
  bool areNumbers = true;
  for (auto [value, number] : llvm::zip(values, numbers))
    areNumbers &= llvm::to_float(value, number) && std::isfinite(number);
  return groupBy([&](const Variant &variant) {
    uint32_t index = parameter < variant.macros.size() ? variant.macros[parameter] : 0;
    return std::pair(areNumbers ? numbers[index] : index,
                     values[index].empty() ? "(empty)" : values[index]);
  });
}

Html PageFigures::compare(const std::string &choice, const std::vector<Group> &groups,
                          const Html &caption) const {
  std::vector<ChartRow> rows;
  Html table;
  for (const Group &group : groups) {
    ChartRow &row = rows.emplace_back(ChartRow{group.value, "no time"});
    for (size_t index : group.trials) {
      row.isStressed |= &tuning.trials[index] == tuning.winner();
      if (isTimed(tuning.trials[index]))
        row.points.push_back(pointOf(index));
    }
    size_t count = row.points.size();
    if (count)
      row.note = typesetSeconds(row.points.front().seconds);
    table.add("<tr><th scope='row'><code>{}</code><td class='number'>{}<td class='number'>{}"
              "<td class='number'>{}<td class='number'>{}\n",
              group.value, count ? row.note : "–",
              count ? typesetSeconds(row.points[(count - 1) / 2].seconds) : "–", count,
              group.trials.size() - count);
  }
  auto least = [](const ChartRow &row) -> double {
    return row.isStressed ? 0 : row.points.empty() ? INFINITY : row.points.front().seconds;
  };
  size_t all = rows.size();
  auto holdsBaseline = [](const ChartRow &row) {
    return std::ranges::count(row.points, ChartPoint::Mark::Baseline, &ChartPoint::mark) > 0;
  };
  while (rows.size() > mostRows)
    rows.erase(std::ranges::max_element(
        rows, {}, [&](const ChartRow &row) { return holdsBaseline(row) ? 0 : least(row); }));
  const ChartRow &best = *std::ranges::min_element(rows, {}, least);

  Html html("<figure>{}{}", caption,
            drawRows(rows, axis,
                     "Time of a launch by " + choice + ". The " + firstName + " has " + best.label +
                         ". The table below has the numbers."));
  if (all > rows.size())
    html.add("<p class='aside'>{} of {} values are drawn. The table has the slower ones too.</p>",
             rows.size(), all);
  return html.add("<details><summary>Table</summary><div class='scrolls'><table><thead><tr><th>{}"
                  "<th class='number'>Fastest<th class='number'>Median<th class='number'>Valid"
                  "<th class='number'>Failed<tbody>\n{}</table></div></details></figure>\n",
                  choice, table);
}

Html PageFigures::byPhysicalSize() const {
  auto groups = groupBy([](const Variant &variant) { return valueOfSize(variant.physical); });
  return Html("<h3>Time by physical size</h3>\n<p class='aside'>The physical size is the group "
              "that the device runs. Each row ends with its fastest time.</p>\n{}{}",
              key(), compare("Physical size", groups, {}));
}

Html PageFigures::byParameter() const {
  Html figures;
  Html constants;
  auto add = [&](const std::string &name, const Html &title, const std::vector<Group> &groups) {
    if (groups.size() > 1)
      figures += compare(name, groups, Html("<figcaption>{}</figcaption>", title));
    else
      constants.add("{}{}: <code>{}</code>", constants.empty() ? "" : "; ", name, groups[0].value);
  };
  for (auto [index, parameter] : llvm::enumerate(tuning.parameters)) {
    std::vector<Group> groups = groupByMacro(index);
    Html title("<h4><code>{}</code> <span class='aside'>macro, {} of {} values tried</span></h4>",
               parameter.name, groups.size(), parameter.values.size());
    add(parameter.name, title, groups);
  }
  add("Logical size", Html("<h4>Logical size</h4>"),
      groupBy([](const Variant &variant) { return valueOfSize(variant.logical); }));
  for (const FoldChoice &choice : foldChoices)
    add(choice.name, Html("<h4>{} <span class='aside'>of the fold</span></h4>", choice.name),
        groupBy(choice.valueOf));

  Html html("<h3>Time by parameter</h3>\n");
  if (!figures.empty())
    html.add("<p class='aside'>The search favours what looked fast, so a row shows what was tried "
             "with that value, and not the effect of the value alone.</p>\n"
             "<div class='columns'>\n{}</div>\n",
             figures);
  if (!constants.empty())
    html.add("<p class='aside'>The same in every candidate. {}.</p>\n", constants);
  return html;
}

Html PageFigures::bestSoFar() const {
  std::vector<size_t> order = tuning.ranking;
  std::ranges::sort(order, {}, [&](size_t index) { return tuning.trials[index].finished; });
  std::vector<ChartEvent> events;
  Html table;
  const Trial *best = nullptr;
  for (size_t index : order) {
    const Trial &trial = tuning.trials[index];
    if (!isTimed(trial)) {
      events.push_back({trial.finished, {.tip = tuning.describe(trial.variant)}, true});
      continue;
    }
    events.push_back({trial.finished, pointOf(index)});
    if (best && best->seconds() <= trial.seconds())
      continue;
    best = &trial;
    table.add("<tr><td class='number'>{}<td class='number'>{}<td class='long'>{}\n",
              typesetSeconds(trial.finished), typesetSeconds(trial.seconds()),
              typesetFlags(tuning.describe(trial.variant)));
  }
  std::string finding = "The fastest, at " + typesetSeconds(best->seconds()) +
                        ", was found after " + typesetSeconds(best->finished) + ".";
  if (best != tuning.winner())
    finding += " It was not clearly faster than the " + firstName + ".";
  return Html(
      "<h3>The best so far</h3>\n<p class='aside'>The line follows the fastest candidate "
      "until then. {}</p>\n<figure>{}<details><summary>Table</summary><div class='scrolls'>"
      "<table><thead><tr><th class='number'>After<th class='number'>Time<th class='long'>Candidate"
      "<tbody>\n{}</table></div></details></figure>\n",
      finding, drawHistory(std::move(events), axis, "The best time so far. " + finding), table);
}

Html PageFigures::spreadOf(const std::vector<size_t> &runners) const {
  // A few disturbed launches would squeeze every box into a corner.
  double limit = 0;
  for (size_t index : runners)
    limit = std::max(limit, outlierFactor * quartile(sortedLaunches(tuning.trials[index]), 3));
  size_t outliers = 0;
  std::vector<ChartRow> rows;
  std::vector<double> all;

  for (size_t index : runners) {
    std::vector<double> times = sortedLaunches(tuning.trials[index]);
    ChartPoint own = pointOf(index);
    ChartRow &row =
        rows.emplace_back(ChartRow{"#" + std::to_string(ranks[index]), typesetSeconds(own.seconds),
                                   own.mark == ChartPoint::Mark::Winner});
    row.box = {quartile(times, 1), quartile(times, 3)};
    outliers += std::erase_if(times, [&](double seconds) { return seconds > limit; });
    for (double seconds : times)
      row.points.push_back({seconds, ChartPoint::Mark::Plain, typesetSeconds(seconds)});
    if (own.mark != ChartPoint::Mark::Plain)
      row.points.push_back(own);
    llvm::append_range(all, times);
  }
  Html html = drawRows(rows, ChartAxis::fitting(all),
                       "The time of each launch, by rank. The table below has the numbers.");
  if (outliers)
    html.add("<p class='aside'>Launches not drawn because they took over {}: {}.</p>",
             typesetSeconds(limit), outliers);
  return html;
}

Html PageFigures::spreads() const {
  bool hadFinal = !tuning.winner()->finalTimes.empty();
  std::vector<size_t> close;
  std::vector<size_t> far;
  Html table;
  for (size_t index : tuning.ranking) {
    const Trial &trial = tuning.trials[index];
    if (!isTimed(trial) || (hadFinal ? trial.finalTimes.empty() : ranks[index] > mostWithoutFinal))
      continue;
    // On one axis with a far slower baseline, each of the others would shrink to a dot.
    (trial.seconds() > 3 * tuning.winner()->seconds() ? far : close).push_back(index);
    std::vector<double> times = sortedLaunches(trial);
    table.add("<tr><th scope='row'>#{}", ranks[index]);
    for (size_t which = 0; which <= 4; ++which)
      table.add("<td class='number'>{}", typesetSeconds(quartile(times, which)));
    table.add("<td class='long'>{}\n", typesetFlags(tuning.describe(trial.variant)));
  }
  Html html("<h3>{}</h3>\n<p class='aside'>{} A dot is one launch, and the box holds the middle "
            "half of them. Its left edge counts as the candidate’s time.</p>\n<figure>{}",
            hadFinal ? "The finalists’ spread" : "The spread of the fastest",
            hadFinal ? "The finalists took turns for " +
                           std::to_string(tuning.winner()->finalTimes.size()) +
                           " rounds, from the same inputs."
                     : "There was no final, so these launches are from the search.",
            spreadOf(close));
  if (!far.empty())
    html.add("<p class='aside'>Far slower, on another scale:</p>{}", spreadOf(far));
  return html.add("</figure>\n<div class='scrolls'>"
                  "<table><thead><tr><th>Rank<th class='number'>Least"
                  "<th class='number'>25%<th class='number'>Median"
                  "<th class='number'>75%<th class='number'>Most"
                  "<th class='long'>Candidate<tbody>\n{}</table></div>\n",
                  table);
}

} // namespace clfold
