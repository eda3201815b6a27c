#include "common/report/markdown.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "common/report/growth.hpp"
#include "common/report/phrases.hpp"
#include "common/support/inert.hpp"

namespace benchpair::report {
namespace {

constexpr std::size_t kLinesOfAnExplanation = 8;

struct Line {
  Verdict importance;
  std::string text;
};
using Lines = std::vector<Line>;

std::string keep_most_important(Lines lines, std::size_t most) {
  const std::size_t dropped = lines.size() - std::min(lines.size(), most);
  if (dropped > 0) std::ranges::stable_sort(lines, std::greater{}, &Line::importance);
  std::string text;
  for (std::size_t i = 0; i + dropped < lines.size(); ++i) text += lines[i].text + '\n';
  if (dropped > 0)
    text += fmt::format("\n{} left out for length; the artifact has them all.\n",
                        count_of(dropped, "row"));
  return text.empty() ? "" : text + '\n';
}

std::string table(std::string_view header, Lines lines, std::size_t most) {
  return lines.empty() ? "" : std::string(header) + keep_most_important(std::move(lines), most);
}

std::string inert(const Note& note) {
  constexpr std::size_t kLongestNote = 500;
  return plain({note.text, note.untrusted.empty() ? "" : code_span(note.untrusted, kLongestNote)});
}

Line result_row(const ScenarioResult& scenario, const Endpoint& endpoint) {
  const std::string word = outcome(endpoint);
  return {endpoint.verdict,
          fmt::format("| {} | {} | {} | {} | {} | {} |", code_cell(title(scenario)),
                      code_cell(label(endpoint)), typical(endpoint, Side::kBase),
                      typical(endpoint, Side::kHead), change(endpoint),
                      endpoint.verdict == Verdict::kRegression ? "**" + word + "**" : word)};
}

Line detail_row(const ScenarioResult& scenario, const Endpoint& endpoint) {
  return {endpoint.verdict,
          fmt::format("| {} | {} | {} | {} | {} | {} |", code_cell(title(scenario)),
                      code_cell(label(endpoint)), spread(endpoint, Side::kBase),
                      spread(endpoint, Side::kHead), change(endpoint), method(scenario))};
}

/// A small table, which counts as one line.
Line explanation_lines(const ScenarioResult& scenario, const Endpoint& endpoint,
                       const Explanation& explanation) {
  const std::string subject = code_span(title(scenario)) + ", " + code_span(endpoint.name);
  const auto rows = growth_rows(explanation, code_cell);
  if (rows.empty())
    return {endpoint.verdict, fmt::format("In {}, {}.\n", subject, no_growth(explanation))};
  std::string text = fmt::format(
      "Where the extra time of {} goes:\n\n| Function | Base | Head | Share of the slowdown "
      "|\n|---|--:|--:|--:|\n",
      subject);
  for (const auto& row : rows) text += "| " + join(row, " | ") + " |\n";
  return {endpoint.verdict, text};
}

/// What is said of every scenario, when there are several, so that it can be said once.
std::set<std::string> shared_remarks(const Analysis& analysis) {
  std::map<std::string, std::set<const ScenarioResult*>> subjects;
  for (const auto& scenario : analysis.scenarios) {
    for (const auto& note : remarks(scenario)) subjects[inert(note)].insert(&scenario);
  }
  std::set<std::string> shared;
  for (const auto& [text, scenarios] : subjects) {
    if (scenarios.size() > 1 && scenarios.size() == analysis.scenarios.size()) shared.insert(text);
  }
  return shared;
}

}  // namespace

std::string markdown_headline(const Analysis& analysis) {
  constexpr std::array kMarks{"ℹ️", "✅", "❔", "❌", "💥"};
  return fmt::format("## {} Benchmark verdict: {}\n\nIn short, {}.\n\n",
                     kMarks.at(static_cast<std::size_t>(analysis.verdict)),
                     name_of(analysis.verdict), conclusion(analysis));
}

std::string markdown_notes(const std::vector<Note>& notes, std::size_t most_rows) {
  Lines lines;
  for (const auto& note : notes) lines.push_back({Verdict::kInconclusive, "- " + inert(note)});
  return keep_most_important(std::move(lines), most_rows);
}

std::string markdown_details(std::string_view summary, std::string_view content) {
  return content.empty()
             ? ""
             : fmt::format("<details><summary>{}</summary>\n\n{}</details>\n\n", summary, content);
}

std::string markdown_body(const Analysis& analysis, std::size_t most_rows) {
  Lines results;
  Lines explanations;
  Lines notes;
  Lines details;
  for (const auto& failure : analysis.failures)
    notes.push_back({Verdict::kFailure, "- " + inert({"Failed:", failure})});
  const auto shared = shared_remarks(analysis);
  for (const auto& text : shared) notes.push_back({analysis.verdict, "- Every scenario: " + text});
  for (const auto& scenario : analysis.scenarios) {
    const std::string name = code_span(title(scenario));
    const bool gates = std::ranges::any_of(scenario.endpoints, &Endpoint::gated);
    for (const Endpoint* endpoint : rows_of(scenario).leading) {
      if (endpoint->gated || !gates) results.push_back(result_row(scenario, *endpoint));
      if (endpoint->reason.empty()) continue;
      notes.push_back(
          {endpoint->verdict,
           fmt::format("- {}, {}: {}", name, code_span(endpoint->name), endpoint->reason)});
    }
    for (const auto& note : remarks(scenario)) {
      if (const std::string text = inert(note); !shared.contains(text))
        notes.push_back({scenario.verdict, fmt::format("- {}: {}", name, text)});
    }
    for (const auto& endpoint : scenario.endpoints) {
      details.push_back(detail_row(scenario, endpoint));
      if (endpoint.explanation)
        explanations.push_back(explanation_lines(scenario, endpoint, *endpoint.explanation));
    }
  }
  for (const auto& warning : analysis.warnings)
    notes.push_back({Verdict::kInconclusive, "- Warning: " + inert(warning)});

  return table(
             "| Scenario | Metric | Base | Head | Change | Verdict |\n|---|---|--:|--:|---|---|\n",
             std::move(results), most_rows) +
         keep_most_important(std::move(explanations), most_rows / kLinesOfAnExplanation) +
         keep_most_important(std::move(notes), most_rows) +
         markdown_details("All metrics: median / p95, mean ± SD",
                          table("| Scenario | Metric | Base | Head | Change | Method "
                                "|\n|---|---|--:|--:|---|---|\n",
                                std::move(details), most_rows));
}

std::string markdown(const Analysis& analysis) {
  return markdown_headline(analysis) +
         markdown_body(analysis, std::numeric_limits<std::size_t>::max());
}

}  // namespace benchpair::report
