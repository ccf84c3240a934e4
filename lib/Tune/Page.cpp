#include "clfold/Tune/Page.h"

#include "PageFigures.h"
#include "clfold/Tune/Results.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

namespace clfold {
namespace {

constexpr char styleSheet[] =
#include "PageStyle.inc"
    ;

constexpr size_t mostUnfoldedRows = 10;
constexpr size_t mostNamedFailures = 3;

std::string counted(size_t count, const std::string &noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

std::string formatFactor(double factor) {
  return llvm::formatv(factor >= 100 ? "{0:f0}×" : factor >= 10 ? "{0:f1}×" : "{0:f2}×", factor);
}

std::string formatShare(double share) {
  return llvm::formatv(share >= 0.1 ? "{0:f0}%" : "{0:f1}%", 100 * share);
}

const Trial *fastestOf(const PageKernel &kernel) {
  const Trial *first = kernel.tuning.winner();
  return first && isTimed(*first) ? first : nullptr;
}

/// A winner that was not kept gains nothing.
std::optional<double> gainOf(const PageKernel &kernel) {
  const Trial *winner = fastestOf(kernel);
  const Trial *baseline = kernel.tuning.validBaseline();
  if (kernel.gain || kernel.winner.empty())
    return kernel.gain;
  if (!winner || !baseline || !isTimed(*baseline) || winner->seconds() <= 0)
    return std::nullopt;
  return baseline->seconds() / winner->seconds();
}

Html warn(const std::string &text) {
  return Html("<p class='warning'><strong>Warning:</strong> {}</p>\n",
              llvm::StringRef(text).rtrim());
}

Html fact(const std::string &name, const std::string &value) {
  return Html("<div><dt>{}<dd>{}</div>", name, value);
}

Html overview(const TuningPage &page) {
  bool hasShares = llvm::any_of(page.kernels, [](auto &kernel) { return kernel.share; });
  Html html("<div class='scrolls'><table class='overview'><thead><tr><th>Kernel");
  if (hasShares)
    html.add("<th class='number'>Share of time");
  html.add("<th class='number'>Speed-up<th class='long'>Winner<tbody>\n");
  for (auto [index, kernel] : llvm::enumerate(page.kernels)) {
    html.add("<tr><th scope='row'><a href='#kernel-{}'><code>{}</code></a>", index + 1,
             kernel.name);
    if (kernel.share)
      html.add("<td class='number'>{}<meter value='{}' aria-hidden='true'></meter>",
               formatShare(*kernel.share), *kernel.share);
    else if (hasShares)
      html.add("<td class='number'>–");
    std::optional<double> gain = gainOf(kernel);
    const Trial *winner = kernel.winner.empty() ? nullptr : fastestOf(kernel);
    html.add("<td class='number'>{}<td class='long'>{}\n", gain ? formatFactor(*gain) : "–",
             winner ? typesetFlags(kernel.tuning.describe(winner->variant))
                    : Html("{}", kernel.winner.empty() ? "none" : "kept"));
  }
  return html.add("</table></div>\n");
}

Html headline(const PageKernel &kernel) {
  const Tuning &tuning = kernel.tuning;
  const Trial *fastest = fastestOf(kernel);
  Html facts;
  if (std::optional<double> gain = gainOf(kernel))
    facts += fact("Speed-up", formatFactor(*gain));
  if (fastest)
    facts += fact(kernel.winner.empty() ? "Fastest" : "Winner", typesetSeconds(fastest->seconds()));
  if (const Trial *baseline = tuning.validBaseline(); baseline && isTimed(*baseline))
    facts += fact(baseline->variant.folds() ? "Baseline: default fold" : "Baseline: unfolded",
                  typesetSeconds(baseline->seconds()));
  if (kernel.share)
    facts += fact("Share of the time", formatShare(*kernel.share));
  if (!tuning.trials.empty())
    facts += fact("Valid candidates", std::to_string(llvm::count_if(tuning.trials, isTimed)) +
                                          " of " + std::to_string(tuning.trials.size()));
  return facts.empty() ? facts : Html("<dl class='facts'>{}</dl>\n", facts);
}

Html outcome(const PageKernel &kernel) {
  const Tuning &tuning = kernel.tuning;
  Html html;
  if (kernel.winner.empty())
    html.add("<p class='warning'><strong>No winner{}</strong> {}</p>\n",
             kernel.setback.empty() ? "." : ":", llvm::StringRef(kernel.setback).rtrim());
  for (const std::string &warning : kernel.warnings)
    html += warn(warning);
  if (size_t wrong = std::ranges::count(tuning.trials, Fate::Wrong, &Trial::fate))
    html += warn(counted(wrong, "candidate") +
                 " gave wrong results. The kernel races, or clfold or the driver has a bug. Before "
                 "you ship any, run 'clfold verify' with that candidate's flags.");
  if (tuning.end == Tuning::End::Interrupted)
    html += warn("The search was interrupted, so the times are rough.");
  html += headline(kernel);
  if (const Trial *fastest = fastestOf(kernel))
    html.add("<p><strong>{}:</strong> physical size {}{}</p>\n",
             kernel.winner.empty() ? "Fastest" : "Winner",
             typesetFlags(tuning.describe(fastest->variant)),
             fastest == tuning.validBaseline() ? ". Nothing was clearly faster than this baseline."
                                               : "");
  if (!kernel.advice.empty())
    html.add("<p>{}</p>\n", kernel.advice);
  if (!kernel.command.empty())
    html.add("<p>Rebuild it with:</p>\n<pre class='command'>{}</pre>\n",
             typesetFlags(kernel.command));
  if (!tuning.trials.empty())
    html.add("<p class='aside'>{}</p>\n", summarise(tuning));
  return html;
}

Html ranking(const Tuning &tuning) {
  const Trial *baseline = tuning.validBaseline();
  bool compares = baseline && isTimed(*baseline) && baseline->seconds() > 0;
  Html first;
  Html rest;
  size_t place = 0;
  for (size_t index : tuning.ranking) {
    const Trial &trial = tuning.trials[index];
    if (!isTimed(trial))
      continue;
    Html &rows = ++place <= mostUnfoldedRows ? first : rest;
    rows.add("<tr><th scope='row'>#{}<td class='number'>{}<td class='number'>{}"
             "<td class='long'>{}{}\n",
             place, typesetSeconds(trial.seconds()),
             compares && trial.seconds() > 0 ? formatFactor(baseline->seconds() / trial.seconds())
                                             : "–",
             typesetFlags(tuning.describe(trial.variant)), &trial == baseline ? " (baseline)" : "");
  }
  auto table = [](const Html &rows) {
    return Html("<div class='scrolls'><table><thead><tr><th>Rank<th class='number'>Time"
                "<th class='number'>Speed-up<th class='long'>Physical size and "
                "flags<tbody>\n{}</table></div>\n",
                rows);
  };
  Html html("<h3>Ranking</h3>\n<p class='aside'>A time is the lower quartile of the launches, and "
            "the speed-up is over the baseline. Finalists come first, and a tie goes to the "
            "earlier one; the other times are "
            "rough.</p>\n{}",
            table(first));
  if (!rest.empty())
    html.add("<details><summary>{}</summary>{}</details>\n",
             counted(place - mostUnfoldedRows, "more candidate"), table(rest));
  return html;
}

/// Those that failed in the same way stand together.
Html failures(const Tuning &tuning) {
  using Way = std::pair<Fate, std::string>;
  llvm::MapVector<Way, std::vector<const Trial *>, std::map<Way, unsigned>> ways;
  for (size_t index : tuning.ranking)
    if (const Trial &trial = tuning.trials[index]; !trial.isValid())
      ways[{trial.fate, trial.reason}].push_back(&trial);
  if (ways.empty())
    return {};
  Html first;
  Html rest;
  std::map<Fate, size_t> seen;
  size_t hidden = 0;
  for (const auto &[way, trials] : ways) {
    bool isShown = ++seen[way.first] <= mostNamedFailures;
    hidden += isShown ? 0 : trials.size();
    Html &items = isShown ? first : rest;
    std::string outcome = describeOutcome(*trials.front());
    auto [fate, reason] = llvm::StringRef(outcome).split(": ");
    items.add("<li><p><strong>{}:</strong> {}</p>", fate, reason);
    Html others;
    for (auto [count, trial] : llvm::enumerate(trials))
      (count < mostNamedFailures ? items : others)
          .add("<p>{}</p>", typesetFlags(tuning.describe(trial->variant)));
    if (!others.empty())
      items.add("<details><summary>{} more</summary>{}</details>",
                trials.size() - mostNamedFailures, others);
    if (llvm::StringRef message = llvm::StringRef(way.second).rtrim(); message.contains('\n'))
      items.add("<details class='printed'><summary>The whole message</summary><pre>\n{}</pre>"
                "</details>",
                message);
    items.add("\n");
  }
  Html html("<h3>Candidates that failed</h3>\n<ul class='failures'>\n{}</ul>\n", first);
  if (hidden)
    html.add("<details><summary>{}</summary><ul class='failures'>\n{}</ul></details>\n",
             counted(hidden, "more candidate"), rest);
  return html;
}

Html listing(const std::string &title, llvm::StringRef source) {
  if (source.empty())
    return {};
  Html lines;
  while (!source.empty()) {
    auto [line, rest] = source.split('\n');
    line.consume_back("\r");
    lines.add("<span>{}</span>\n", line);
    source = rest;
  }
  return Html("<div><h4>{}</h4><pre class='source' tabindex='0' role='group' aria-label='{}'>{}"
              "</pre></div>\n",
              title, title, lines);
}

/// Kernels of one file share their source, which stands once.
Html sources(const TuningPage &page, const PageKernel &kernel) {
  if (kernel.original.empty() && kernel.winner.empty())
    return {};
  auto first = llvm::find_if(page.kernels, [&](const PageKernel &other) {
    return other.original == kernel.original &&
           (kernel.winner.empty() || other.winner == kernel.winner);
  });
  size_t number = first - page.kernels.begin() + 1;
  if (&*first != &kernel)
    return Html(
        "<h3>Source</h3>\n<p>In <a href='#source-{}'>the source of <code>{}</code></a>.</p>\n",
        number, first->name);
  return Html("<h3 id='source-{}'>Source</h3>\n<div class='columns'>\n{}{}</div>\n", number,
              listing("Original", kernel.original), listing("Winner", kernel.winner));
}

Html section(const TuningPage &page, size_t index) {
  const PageKernel &kernel = page.kernels[index];
  Html html("<section id='kernel-{}'>\n<h2>Kernel <code>{}</code></h2>\n", index + 1, kernel.name);
  if (!kernel.device.empty())
    html.add("<p class='aside'>On <bdi>{}</bdi></p>\n", kernel.device);
  html += outcome(kernel);
  if (fastestOf(kernel)) {
    PageFigures figures(kernel.tuning, kernel.winner.empty() ? "fastest" : "winner");
    html += figures.byPhysicalSize();
    html += figures.byParameter();
    html += figures.bestSoFar();
    html += figures.spreads();
    html += ranking(kernel.tuning);
  }
  html += failures(kernel.tuning);
  html += sources(page, kernel);
  return html.add("</section>\n");
}

} // namespace

std::string formatPage(const TuningPage &page) {
  std::string title = page.title.empty() ? "Tuning" : "Tuning of " + page.title;
  // The policy is a second guard: should any text become markup, it could neither run nor load.
  Html html("<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset=\"utf-8\">\n"
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
            "style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'\">\n"
            "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
            "<title>{}</title>\n<style>\n{}</style>\n</head>\n<body>\n<main>\n<h1>{}</h1>\n",
            title, Html(styleSheet), title);
  for (const std::string &warning : page.warnings)
    html += warn(warning);
  if (page.gain)
    html.add("<p><strong>Speed-up of the whole program’s time on the device: {}</strong></p>\n",
             formatFactor(*page.gain));
  if (page.kernels.empty())
    html.add("<p>No kernel was tuned.</p>\n");
  if (page.kernels.size() > 1)
    html += overview(page);
  for (size_t index = 0; index < page.kernels.size(); ++index)
    html += section(page, index);
  return html
      .add("</main>\n<footer>Written by clfold " CLFOLD_VERSION ".</footer>\n</body>\n</html>\n")
      .str();
}

} // namespace clfold
