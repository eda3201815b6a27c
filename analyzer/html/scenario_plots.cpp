#include "analyzer/html/scenario_plots.hpp"

#include <algorithm>
#include <cmath>

#include "analyzer/html/plot.hpp"
#include "common/protocols/blocks.hpp"
#include "common/protocols/part.hpp"
#include "common/report/figures.hpp"
#include "common/report/phrases.hpp"
#include "common/support/inert.hpp"

namespace benchpair::html {
namespace {

constexpr std::size_t kMostPlotted = 4;

/// Of an unpaired scenario all readings; of any other, one for each process.
PerSide<stats::Values> observations(const Scenario& scenario, const Series& series,
                                    std::size_t metric) {
  if (scenario.decision.protocol() != Protocol::kUnpaired || series.empty())
    return column_of(series, metric).values;
  const auto& samples = series.front()->samples;
  return {samples.base.value_or(Sample{}).values.at(metric),
          samples.head.value_or(Sample{}).values.at(metric)};
}

std::string distributions(const PerSide<stats::Values>& values, const Endpoint& endpoint) {
  constexpr std::size_t kBins = 32;
  stats::Values all = values.base;
  all.insert(all.end(), values.head.begin(), values.head.end());
  if (all.empty()) return "";
  const stats::Interval range = range_of(all);
  const double width = (range.high - range.low) / kBins;
  Plot plot(range, {0, 2});
  stats::Values ticks = round_ticks(range);
  std::erase_if(ticks, [](double tick) { return tick < 0; });
  plot.x_axis(ticks, [&](double tick) { return report::short_amount(tick, endpoint.unit); });
  for (const Side side : kSides) {
    stats::Values counts(kBins);
    for (const double value : values[side])
      ++counts[std::min(kBins - 1, static_cast<std::size_t>((value - range.low) / width))];
    const double floor = side == Side::kBase ? 1 : 0;
    const double tallest = std::max(1.0, *std::ranges::max_element(counts));
    std::vector<Point> outline{{range.low, floor}};
    for (const double count : counts) {
      const Point left{outline.back().x, floor + 0.9 * count / tallest};
      outline.insert(outline.end(), {left, {left.x + width, left.y}});
    }
    outline.push_back({range.high, floor});
    plot.line(outline, fmt::format("area {}", name_of(side)));
    plot.side_label(floor + 0.4, name_of(side), name_of(side));
  }
  return plot.figure(markup_text(report::label(endpoint)) + ": both distributions");
}

std::string ratios_in_order(const Scenario& scenario, const Series& series,
                            const Endpoint& endpoint) {
  constexpr std::size_t kMostDots = 500;
  if (series.size() < 2) return "";
  std::vector<Point> kept;
  std::vector<Point> rejected;
  stats::Values heights{0, log_limit(endpoint)};
  const std::size_t stride = (series.size() + kMostDots - 1) / kMostDots;
  for (std::size_t i = 0; i < series.size(); i += stride) {
    const Column column = column_of({&series[i], 1}, endpoint.metric);
    if (!column.has_ratios) continue;
    heights.push_back(column.log_ratios().front());
    const bool is_rejected = drifted(*series[i], scenario.decision);
    (is_rejected ? rejected : kept).push_back({static_cast<double>(i + 1), heights.back()});
  }
  const stats::Interval across{0, static_cast<double>(series.size() + 1)};
  Plot plot(across, range_of(heights));
  plot.x_axis(round_ticks(across), [](double tick) { return fmt::format("{}", tick); });
  plot.y_axis(ratio_ticks(range_of(heights)), ratio_label);
  plot.rule(0, "zero");
  if (endpoint.limit) plot.rule(log_limit(endpoint), "limit");
  plot.dots(kept, "base");
  plot.crosses(rejected);
  return plot.figure(fmt::format("{}: head against base in run order{}{}",
                                 markup_text(report::label(endpoint)),
                                 stride > 1 ? fmt::format(", one pair in {}", stride) : "",
                                 rejected.empty() ? "" : "; × is a rejected attempt"));
}

std::string scaling(const std::vector<const Endpoint*>& grid) {
  PerSide<std::vector<Point>> lines;
  stats::Values xs;
  stats::Values ys;
  for (const Endpoint* endpoint : grid) {
    xs.push_back(std::log(endpoint->size.value_or(1)));
    for (const Side side : kSides) {
      const double median = endpoint->sides[side].value_or(stats::Summary{}).median;
      if (median > 0) lines[side].push_back({xs.back(), ys.emplace_back(std::log(median))});
    }
  }
  if (ys.empty()) return "";
  Plot plot(range_of(xs), range_of(ys));
  const auto [least, most] = std::ranges::minmax(ys);
  plot.x_axis(xs.size() > 6 ? stats::Values{xs.front(), xs.back()} : xs,
              [](double x) { return fmt::format("{:.0f}", std::exp(x)); });
  plot.y_axis({least, (least + most) / 2, most},
              [&](double y) { return report::amount(std::exp(y), grid.front()->unit); });
  for (const Side side : kSides) {
    std::ranges::sort(lines[side], {}, &Point::x);
    plot.line(lines[side], side == Side::kBase ? "dashed base" : "bar head");
    plot.dots(lines[side], name_of(side));
  }
  return plot.figure(
      markup_text(grid.front()->group) +
      R"( by size, log-log: <span class="base">base dashed</span>, <span class="head">head solid</span>)");
}

}  // namespace

std::string scenario_plots(const Scenario& scenario, const ScenarioResult& result) {
  std::vector<const Endpoint*> leading;
  std::map<std::string, std::vector<const Endpoint*>> grids;
  for (const auto& endpoint : result.endpoints) {
    if (endpoint.kind != Kind::kRatio || endpoint.heap) continue;
    if (endpoint.gated && !endpoint.is_spot_check) leading.push_back(&endpoint);
    const bool matters = scenario.decision.gates.empty() ||
                         gate_for(scenario, scenario.metrics[endpoint.metric]) != nullptr;
    if (endpoint.size && matters) grids[endpoint.group].push_back(&endpoint);
  }
  if (leading.empty() && !result.endpoints.empty() && !result.endpoints.front().heap)
    leading.push_back(&result.endpoints.front());
  std::ranges::stable_sort(leading, std::greater{}, &Endpoint::verdict);
  leading.resize(std::min(leading.size(), kMostPlotted));

  std::string plots;
  for (const Endpoint* endpoint : leading) {
    const std::vector<Part> parts = parts_of(scenario, endpoint->layouts > 1);
    const Series series = measured_pairs(parts[endpoint->part], endpoint->lockstep);
    plots += distributions(observations(scenario, series, endpoint->metric), *endpoint) +
             ratios_in_order(scenario, series, *endpoint);
  }
  for (const auto& [group, grid] : grids) plots += scaling(grid);
  return "<div class=\"plots\">\n" + plots + "</div>\n";
}

}  // namespace benchpair::html
