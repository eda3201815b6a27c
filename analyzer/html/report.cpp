#include "analyzer/html/report.hpp"

#include "analyzer/html/flame_graph.hpp"
#include "analyzer/html/forest.hpp"
#include "analyzer/html/page.hpp"
#include "analyzer/html/scenario_plots.hpp"
#include "common/files/files.hpp"
#include "common/report/growth.hpp"
#include "common/report/phrases.hpp"
#include "common/support/inert.hpp"

namespace benchpair::html {
namespace {

std::string growth_table(const Explanation& explanation) {
  const auto as_code = [](std::string_view name) {
    return "<code>" + markup_text(name) + "</code>";
  };
  std::string rows;
  for (const auto& row : report::growth_rows(explanation, as_code))
    rows += "<tr><td>" + join(row, "</td><td>") + "</td></tr>\n";
  if (rows.empty()) return "<p>In short, " + report::no_growth(explanation) + ".</p>\n";
  return "<table>\n<tr><th>Function</th><th>Base</th><th>Head</th><th>Share of the "
         "slowdown</th></tr>\n" +
         rows + "</table>\n";
}

std::string explanations(const Scenario& scenario, const ScenarioResult& result) {
  std::string markup;
  for (const auto& endpoint : result.endpoints) {
    if (!endpoint.explanation) continue;
    const Profile& profile = *std::ranges::find(
        scenario.profiles.rbegin(), scenario.profiles.rend(), endpoint.metric, &Profile::metric);
    markup += fmt::format("<h3>Where the time of {} goes</h3>\n{}{}", markup_text(endpoint.name),
                          growth_table(*endpoint.explanation), flame_graph(profile));
  }
  return markup;
}

std::string section(const Scenario& scenario, const ScenarioResult& result) {
  Strings notes;
  std::string rows;
  for (const auto& endpoint : result.endpoints) {
    if (endpoint.gated && !endpoint.reason.empty())
      notes.push_back(endpoint.name + ": " + endpoint.reason);
    rows += fmt::format("<tr><td>{}</td><td>{}</td><td>{}</td><td>{}</td><td>{}</td></tr>\n",
                        markup_text(report::label(endpoint)), report::spread(endpoint, Side::kBase),
                        report::spread(endpoint, Side::kHead), report::change(endpoint),
                        report::outcome(endpoint));
  }
  for (const auto& note : report::remarks(result)) notes.push_back(report::plain(note));
  return fmt::format(
      "<h2>{}</h2>\n<p>{} <span class=\"soft\">{}</span></p>\n{}{}<details><summary>All metrics: "
      "median / p95, mean ± SD</summary><div class=\"wide\"><table>\n"
      "<tr><th>Metric</th><th>Base</th><th>Head</th><th>Change</th><th>Verdict</th></tr>\n{}</"
      "table></div></details>\n",
      markup_text(report::title(result)), badge(result.verdict), report::method(result),
      explanations(scenario, result) + scenario_plots(scenario, result), list(notes), rows);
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

std::string report_page(const Findings& findings) {
  const Analysis& analysis = findings.analysis;
  std::string body = fmt::format("<h1>Benchmark verdict: {}</h1>\n<p>In short, {}.</p>\n{}{}",
                                 badge(analysis.verdict), report::conclusion(analysis),
                                 list(analysis.failures), forest(analysis));
  const auto scenarios = findings.scenarios();
  for (std::size_t i = 0; i < scenarios.size(); ++i)
    body += section(*scenarios[i], analysis.scenarios[i]);
  body += "<h2>Provenance</h2>\n";
  for (const auto& run : findings.runs) body += provenance_table(run);
  Strings warnings;
  for (const auto& warning : analysis.warnings) warnings.push_back(report::plain(warning));
  if (!warnings.empty()) body += "<h2>Warnings</h2>\n" + list(warnings);
  return page(fmt::format("Benchmark verdict: {}", name_of(analysis.verdict)), body);
}

}  // namespace benchpair::html
