#include "analyzer/history/render.hpp"

#include <algorithm>

#include "analyzer/html/page.hpp"
#include "analyzer/html/plot.hpp"
#include "common/json/writer.hpp"
#include "common/report/figures.hpp"
#include "common/report/text.hpp"
#include "common/support/inert.hpp"

namespace benchpair::history {
namespace {

constexpr const char* kGap = "gap: no run leads from one to the next, so the trend starts again";

stats::Interval bounds_of(const Change& change) {
  return {std::exp(change.log_ratio - change.half_width),
          std::exp(change.log_ratio + change.half_width)};
}

std::string phrase(const Trend& trend, const Change& change) {
  return report::change({{.unit = trend.unit,
                          .measures = trend.measures,
                          .estimate = std::exp(change.log_ratio),
                          .interval = bounds_of(change)}});
}

std::string name_of(const Step& step) {
  return one_line(step.commit.empty() ? step.file : step.commit.substr(0, 12));
}

Strings remarks(const Trend& trend) {
  Strings lines;
  for (const auto& chain : trend.chains) {
    lines.push_back(fmt::format("{} over {}, up to {}", phrase(trend, chain.steps.back().total),
                                count_of(chain.steps.size(), "run"), name_of(chain.steps.back())));
    if (const auto& creep = chain.creep) {
      lines.push_back(fmt::format(
          "slow creep: {} steps from {}, none of them a regression, add up to {}", creep->count,
          name_of(chain.steps[creep->first]), phrase(trend, creep->change)));
    }
  }
  if (trend.side_runs > 0)
    lines.push_back(count_of(trend.side_runs, "run") + " left out as repeated, or off the chain");
  return lines;
}

Strings incompleteness(const History& history) {
  Strings lines;
  for (const auto& reason : history.skipped) lines.push_back("skipped " + reason);
  if (!lines.empty())
    lines.push_back(fmt::format("The trend is incomplete: {} could not be used.",
                                count_of(lines.size(), "file")));
  return lines;
}

void write_change(json::Writer& out, const Change& change) {
  out.field("estimate", std::exp(change.log_ratio));
  out.field("low", bounds_of(change).low);
  out.field("high", bounds_of(change).high);
}

void write_chain(json::Writer& out, const Chain& chain) {
  write_change(out, chain.steps.back().total);
  out.key("creep");
  if (chain.creep) {
    out.object([&, creep = *chain.creep] {
      out.field("firstStep", creep.first);
      out.field("steps", creep.count);
      write_change(out, creep.change);
    });
  } else {
    out.null();
  }
  out.key("steps").objects(chain.steps, [&](const Step& step) {
    out.field("file", step.file);
    out.field_or_null("createdAt", step.created_at);
    out.field_or_null("headSha", step.commit);
    out.field_or_null("baseTree", step.trees.base);
    out.field_or_null("headTree", step.trees.head);
    out.field("verdict", benchpair::name_of(step.verdict));
    write_change(out, step.change);
    out.key("total").object([&] { write_change(out, step.total); });
  });
}

std::string trend_plot(const Trend& trend) {
  std::vector<std::vector<html::Point>> lines;
  std::vector<std::vector<html::Point>> bands;
  stats::Values heights{0};
  double x = -2;
  for (const auto& chain : trend.chains) {
    auto& line = lines.emplace_back(1, html::Point{x += 2, 0});
    auto& band = bands.emplace_back(line);
    std::vector<html::Point> upper;
    for (const auto& step : chain.steps) {
      line.push_back({++x, step.total.log_ratio});
      band.push_back({x, heights.emplace_back(step.total.log_ratio - step.total.half_width)});
      upper.push_back({x, heights.emplace_back(step.total.log_ratio + step.total.half_width)});
    }
    band.insert(band.end(), upper.rbegin(), upper.rend());
  }
  html::Plot plot({-0.5, std::max(x, 0.0) + 0.5}, html::range_of(heights));
  plot.y_axis(html::ratio_ticks(html::range_of(heights)), html::ratio_label);
  plot.rule(0, "zero");
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const char* colour = trend.chains[i].creep ? "head" : "base";
    plot.line(bands[i], fmt::format("band {}", colour));
    plot.line(lines[i], fmt::format("bar {}", colour));
    plot.dots(lines[i], colour);
  }
  return plot.figure(
      fmt::format("The change so far, run by run, with its interval{}",
                  lines.size() > 1 ? "; after a gap it starts again from zero" : ""));
}

}  // namespace

std::string as_text(const History& history) {
  constexpr std::size_t kLongestLine = 600;
  std::string text;
  for (const auto& trend : history.trends) {
    std::vector<Strings> rows{{"  run", "measured", "step", "so far"}};
    for (const auto& chain : trend.chains) {
      if (rows.size() > 1) rows.push_back({"  (gap)"});
      for (const auto& step : chain.steps)
        rows.push_back({"  " + name_of(step), one_line(step.created_at, 20),
                        phrase(trend, step.change), phrase(trend, step.total)});
    }
    text += fmt::format("trend: {}, {}\n{}\n", one_line(trend.scenario), one_line(trend.metric),
                        join(report::align(rows), "\n"));
    for (const auto& line : remarks(trend)) text += "  note: " + line + '\n';
    text += trend.chains.size() > 1 ? fmt::format("  note: {}\n\n", kGap) : "\n";
  }
  for (const auto& line : incompleteness(history))
    text += "warning: " + one_line(line, kLongestLine) + '\n';
  return history.trends.empty() ? text + "No run has an estimate to follow.\n" : text;
}

std::string as_json(const History& history) {
  json::Writer out;
  out.object([&] {
    out.field("complete", history.skipped.empty());
    out.field("skipped", history.skipped);
    out.key("scenarios").objects(history.trends, [&](const Trend& trend) {
      out.field("name", trend.scenario);
      out.field("metric", trend.metric);
      out.field("sideRuns", trend.side_runs);
      out.key("chains").objects(trend.chains, [&](const Chain& chain) { write_chain(out, chain); });
    });
  });
  return out.pretty();
}

std::string as_html(const History& history) {
  std::string body = "<h1>Benchmark history</h1>\n" + html::list(incompleteness(history));
  for (const auto& trend : history.trends) {
    body += fmt::format("<h2>{} <small>{}</small></h2>\n<div class=\"plots\">{}{}</div>\n",
                        markup_text(trend.scenario), markup_text(trend.metric), trend_plot(trend),
                        html::list(remarks(trend)));
  }
  return html::page("Benchmark history", body);
}

}  // namespace benchpair::history
