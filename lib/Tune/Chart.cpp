#include "Chart.h"

#include <algorithm>
#include <cmath>

namespace clfold {
namespace {

// Heights are in pixels. Places along a chart are in per cent of the plot, and labels stand in the
// padding around that, which is counted in characters.
constexpr double rowHeight = 24;
constexpr double historyHeight = 220;
constexpr double axisHeight = 42;
constexpr size_t longestLabel = 12;

struct Label {
  std::string text;
  size_t columns = 0;
};

/// Keeps both ends, since values often differ only in one.
Label shorten(const std::string &text) {
  std::vector<Label> characters;
  for (char byte : makeVisible(text)) {
    if ((byte & 0xC0) != 0x80)
      characters.push_back({"", byte & 0x80 ? 2U : 1U}); // It may be a wide one.
    characters.back().text += byte;
  }
  size_t columns = 0;
  for (const Label &character : characters)
    columns += character.columns;
  std::optional<size_t> cut;
  for (; columns + cut.has_value() > longestLabel; characters.erase(characters.begin() + *cut)) {
    cut = characters.size() / 2;
    columns -= characters[*cut].columns;
  }
  if (cut)
    characters.insert(characters.begin() + *cut, {"…", 1});
  Label label{"", columns + cut.has_value()};
  for (const Label &character : characters)
    label.text += character.text;
  return label;
}

Html drawPoint(const ChartPoint &point, double place, double y) {
  if (point.mark == ChartPoint::Mark::Plain)
    return Html("<circle cx='{}%' cy='{}' r='3'><title>{}</title></circle>", 100 * place, y,
                point.tip);
  bool wins = point.mark == ChartPoint::Mark::Winner;
  return Html("<rect class='{}' x='{}%' y='{}' width='10' height='10'><title>{}</title></rect>",
              wins ? "winner" : "baseline", 100 * place, y, point.tip);
}

/// The style sheet shows the labels that have room at the chart's width.
Html drawAxis(const ChartAxis &axis, double top, double bottom, const std::string &title) {
  const std::pair<const char *, size_t> strides[] = {{" narrow", axis.strideFor(0.45)},
                                                     {" medium", axis.strideFor(0.24)},
                                                     {" wide", axis.strideFor(0.11)}};
  Html html;
  for (size_t index = 0; index < axis.ticks().size(); ++index) {
    const ChartAxis::Tick &tick = axis.ticks()[index];
    std::string classes = "tick";
    for (auto [width, stride] : strides)
      classes += index % stride == 0 ? width : "";
    double x = 100 * tick.place;
    html.add("<line class='grid' x1='{}%' x2='{}%' y1='{}' y2='{}'/>", x, x, top, bottom + 4);
    html.add("<text class='{}' x='{}%' y='{}'>{}</text>", classes, x, bottom + 14, tick.label);
  }
  html.add("<line class='axis' x1='0' x2='100%' y1='{}' y2='{}'/>", bottom, bottom);
  return html.add("<text class='title' x='50%' y='{}'>{}</text>\n", bottom + 32, title);
}

std::string titleOf(const ChartAxis &axis) {
  return axis.isLogarithmic() ? "time of a launch (log scale)" : "time of a launch";
}

Html frame(const Html &content, double bottom, size_t left, size_t right,
           const std::string &description) {
  return Html("<svg class='chart' role='img' aria-label='{}' "
              "style='height:{}px;padding:0 {}ch 0 {}ch'>\n{}</svg>\n",
              description, bottom + axisHeight, right, left, content);
}

Html drawRow(const ChartRow &row, const ChartAxis &axis, double y) {
  Html html("<g class='{}'>", row.isStressed ? "row stressed" : "row");
  html.add("<text class='label' x='-12' y='{}'>{}<title>{}</title></text>", y,
           shorten(row.label).text, row.label);
  html.add("<rect class='band' y='{}' width='100%' height='{}'/>", y - rowHeight / 2, rowHeight);
  if (row.box) {
    double from = 100 * axis.place(row.box->first);
    html.add("<rect class='box' x='{}%' y='{}' width='{}%' height='20'/>", from, y - 10,
             std::max(100 * axis.place(row.box->second) - from, 0.2));
  }
  std::vector<ChartPoint> points = row.points;
  std::ranges::sort(points, {}, &ChartPoint::mark);
  for (size_t index = 0; index < points.size(); ++index) {
    const ChartPoint &point = points[index];
    // Steps of the golden ratio spread out the points that would hide each other.
    bool scatters = points.size() > 4 && point.mark == ChartPoint::Mark::Plain;
    double offset = scatters ? 12 * (std::fmod(0.5 + 0.618 * index, 1) - 0.5) : 0;
    html += drawPoint(point, axis.place(point.seconds), y + offset);
  }
  return html.add("<text class='note' x='100%' dx='12' y='{}'>{}</text></g>\n", y, row.note);
}

} // namespace

Html drawRows(const std::vector<ChartRow> &rows, const ChartAxis &axis,
              const std::string &description) {
  double bottom = rows.size() * rowHeight + 2;
  Html html = drawAxis(axis, 0, bottom, titleOf(axis));
  size_t columns = 6;
  for (size_t index = 0; index < rows.size(); ++index) {
    columns = std::max(columns, shorten(rows[index].label).columns);
    html += drawRow(rows[index], axis, (index + 0.5) * rowHeight);
  }
  return frame(html, bottom, columns + 2, 10, description);
}

Html drawHistory(std::vector<ChartEvent> events, const ChartAxis &axis,
                 const std::string &description) {
  std::ranges::sort(events, {}, &ChartEvent::when);
  // A kernel's turn may come late in the command.
  double first = events.front().when;
  double last = events.back().when;
  ChartAxis clock = ChartAxis::linear(first < last / 2 || first == last ? 0 : first, last);
  constexpr double top = 30;
  constexpr double floor = top + historyHeight;
  constexpr double failureY = floor + 22;
  auto yOf = [&](double place) { return floor - place * historyHeight; };
  bool hasFailures = std::ranges::any_of(events, &ChartEvent::hasFailed);
  double bottom = hasFailures ? failureY + 12 : floor + 10;

  Html html = drawAxis(clock, top, bottom, "time since the start");
  html.add("<text class='heading' x='-64' y='8'>{}</text>", titleOf(axis));
  for (size_t index = 0; index < axis.ticks().size(); index += axis.strideFor(0.08)) {
    double y = yOf(axis.ticks()[index].place);
    html.add("<line class='grid' x1='0' x2='100%' y1='{}' y2='{}'/>", y, y);
    html.add("<text class='label' x='-10' y='{}'>{}</text>\n", y, axis.ticks()[index].label);
  }
  if (hasFailures)
    html.add("<text class='label' x='-10' y='{}'>failed</text>\n", failureY);

  std::optional<std::pair<double, double>> corner;
  auto lineTo = [&](double x, double y) {
    if (corner)
      html.add("<line class='best' x1='{}%' y1='{}' x2='{}%' y2='{}'/>", corner->first,
               corner->second, x, y);
    corner = {x, y};
  };
  for (const ChartEvent &event : events) {
    double x = 100 * clock.place(event.when);
    double y = yOf(axis.place(event.point.seconds));
    if (event.hasFailed || (corner && y <= corner->second))
      continue;
    if (corner)
      lineTo(x, corner->second);
    lineTo(x, y);
  }
  lineTo(100 * clock.place(last), corner->second);

  std::ranges::sort(events, {}, [](const ChartEvent &event) { return event.point.mark; });
  for (const ChartEvent &event : events) {
    double place = clock.place(event.when);
    if (event.hasFailed)
      html.add("<line class='failure' x1='{}%' x2='{}%' y1='{}' y2='{}'><title>{}</title></line>",
               100 * place, 100 * place, failureY - 6, failureY + 6, event.point.tip);
    else
      html += drawPoint(event.point, place, yOf(axis.place(event.point.seconds)));
  }
  return frame(html, bottom, 10, 4, description);
}

} // namespace clfold
