#include "analyzer/html/report.hpp"

#include <algorithm>
#include <numeric>

#include "analyzer/html/flame_graph.hpp"
#include "analyzer/html/forest.hpp"
#include "analyzer/html/page.hpp"
#include "analyzer/html/scenario_plots.hpp"
#include "common/files/files.hpp"
#include "common/report/figures.hpp"
#include "common/report/growth.hpp"
#include "common/report/headline.hpp"
#include "common/report/phrases.hpp"
#include "common/support/inert.hpp"

namespace benchpair::html {
namespace {

std::string as_code(std::string_view name) {
  return "<code>" + markup_text(name) + "</code>";
}

std::string growth_table(const Explanation& explanation) {
  std::string rows;
  for (const auto& row : report::growth_rows(explanation, as_code))
    rows += "<tr><td>" + join(row, "</td><td>") + "</td></tr>\n";
  std::string markup;
  if (explanation.functions.empty())
    markup = "<p>In short, " + report::no_growth(explanation) + ".</p>\n";
  if (!rows.empty())
    markup =
        "<table>\n<tr><th>Function</th><th>Base</th><th>Head</th><th>Share of the "
        "slowdown</th></tr>\n" +
        rows + "</table>\n";
  for (const auto& sentence : report::heap_sentences(explanation, as_code))
    markup += (explanation.heap ? "<p>The heap: " : "<p>") + sentence + ".</p>\n";
  return markup;
}

std::string explanations(const Scenario& scenario, const ScenarioResult& result) {
  std::string markup;
  for (const auto& endpoint : result.endpoints) {
    if (!endpoint.explanation) continue;
    const Profile& profile = *std::find_if(
        scenario.profiles.rbegin(), scenario.profiles.rend(), [&](const Profile& one) {
          return one.metric == endpoint.metric && one.figure == endpoint.heap;
        });
    markup += fmt::format(
        "<h3>{1}: where the {0} goes</h3>\n{2}{3}", endpoint.heap ? "memory" : "time",
        markup_text(endpoint.heap ? scenario.name + ": " + endpoint.name : endpoint.name),
        growth_table(*endpoint.explanation), flame_graph(profile));
  }
  return markup;
}

std::string section(const Scenario& scenario, const ScenarioResult& result) {
  Strings notes;
  Strings method{report::method(result)};
  std::string rows;
  for (const auto& row : report::rows_of(result)) {
    const Endpoint& endpoint = *row.endpoint;
    if (const std::string comment = report::comment_on(row);
        endpoint.gated && !comment.empty() && row.rank != report::Rank::kNotReached)
      notes.push_back(row.name + ": " + comment);
    rows += fmt::format("<tr><td>{}</td><td>{}</td><td>{}</td><td>{}</td><td>{}</td></tr>\n",
                        markup_text(row.name), report::spread(endpoint, Side::kBase),
                        report::spread(endpoint, Side::kHead), report::change(endpoint),
                        report::outcome(row));
  }
  for (const auto& note : report::remarks(result))
    (note.shown == report::Shown::kAlways ? notes : method).push_back(report::plain(note));
  return fmt::format(
      "<h2>{}</h2>\n<p>{}</p>\n{}{}<details><summary>Every metric, and how it was "
      "measured</summary><div class=\"wide\"><table>\n<tr><th>Metric</th><th>Base: median / p95, "
      "mean ± SD</th><th>Head</th><th>Change</th><th>Result</th></tr>\n{}</table></div>\n{}"
      "</details>\n",
      markup_text(report::title(result)), badge(result.verdict()), list(notes),
      explanations(scenario, result) + scenario_plots(scenario, result), rows, list(method));
}

std::string provenance_table(const Run& run) {
  const Provenance& from = run.artifact.provenance;
  std::string rows;
  const auto row = [&](const char* name, const std::string& value) {
    if (!value.empty())
      rows += fmt::format("<tr><th>{}</th><td>{}</td></tr>\n", name, markup_text(value));
  };
  row("Artifact", fs::path(run.name).filename());
  row("Measured", from.created_at);
  row("Repository",
      from.repository + (from.pr_number ? fmt::format(" pull request {}", *from.pr_number) : ""));
  row("Base", from.base_sha);
  row("Head", from.head_sha + (from.dirty ? " with uncommitted changes" : ""));
  row("Test merge", from.merge_sha);
  row("CPU", from.machine.cpu);
  row("Kernel", from.machine.kernel);
  row("Governor", from.machine.governor);
  row("Interpreter", from.head.interpreter);
  row("benchpair", from.tool_version);
  row("Seed", std::to_string(run.artifact.seed));
  return "<table>\n" + rows + "</table>\n";
}

}  // namespace

std::string report_page(const AnalyzedRuns& analyzed) {
  const Analysis& analysis = analyzed.analysis;
  Strings warnings = report::failures(analysis.findings);
  Strings conditions;
  for (const auto& warning : report::warnings(analysis))
    (warning.shown == report::Shown::kAlways ? warnings : conditions)
        .push_back(report::plain(warning));
  if (const Strings names = report::unmeasured(analysis); !names.empty())
    warnings.push_back(fmt::format("No benchmark runs {}: {}",
                                   count_of(names.size(), "changed function"), join(names, ", ")));
  std::string body = fmt::format("<h1>{}</h1>\n{}{}", report::headline(analysis, as_code),
                                 list(warnings), forest(analysis));
  const auto scenarios = analyzed.scenarios();
  std::vector<std::size_t> order(scenarios.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{},
                           [&](std::size_t i) { return analysis.scenarios[i].verdict(); });
  for (const std::size_t i : order) body += section(*scenarios[i], analysis.scenarios[i]);
  body += "<h2>Provenance</h2>\n";
  for (const auto& run : analyzed.runs) body += provenance_table(run);
  body += list(conditions);
  return page(fmt::format("Benchmark verdict: {}", name_of(analysis.verdict)), body);
}

}  // namespace benchpair::html
