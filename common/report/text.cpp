#include "common/report/text.hpp"

#include <algorithm>

#include "common/report/growth.hpp"
#include "common/report/phrases.hpp"
#include "common/support/inert.hpp"

namespace benchpair::report {
namespace {

constexpr std::size_t kLongestNote = 600;

std::string painted(std::string_view words, Verdict verdict, bool colour) {
  constexpr std::array kColours{"1", "1;32", "1;33", "1;31", "1;31"};
  if (!colour || words.empty()) return std::string(words);
  return fmt::format("\x1b[{}m{}\x1b[0m", kColours.at(static_cast<std::size_t>(verdict)), words);
}

std::string explanation_text(const Explanation& explanation) {
  constexpr std::size_t kLongestFunction = 80;
  std::vector<Strings> rows = growth_rows(
      explanation, [](std::string_view name) { return one_line(name, kLongestFunction); });
  if (rows.empty()) return fmt::format("      {}\n", no_growth(explanation));
  // A name must not begin a line, where it could be a workflow command.
  for (auto& row : rows) row = {fmt::format("      {:>4}", row[3]), row[1], "→", row[2], row[0]};
  return "      where the extra time goes:\n" + join(align(rows), "\n") + '\n';
}

/// An endpoint, and what its row begins with.
using Labelled = std::pair<const Endpoint*, std::string>;

std::string table_text(const std::vector<Labelled>& rows, bool colour) {
  std::vector<Strings> cells;
  for (const auto& [endpoint, name] : rows) {
    cells.push_back({fmt::format("  {} {}", endpoint->gated ? '*' : '-', name),
                     typical(*endpoint, Side::kBase), "→", typical(*endpoint, Side::kHead),
                     change(*endpoint), painted(outcome(*endpoint), endpoint->verdict, colour)});
  }
  const Strings lines = align(cells);
  std::string text;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const Endpoint& endpoint = *rows[i].first;
    text += lines[i] + '\n';
    if (endpoint.stable.has_value()) {
      for (const Side side : kSides) {
        text += fmt::format("      {} median / p95, mean ± SD: {}\n", name_of(side),
                            spread(endpoint, side));
      }
    }
    if (!endpoint.reason.empty()) text += fmt::format("      why: {}\n", endpoint.reason);
    if (endpoint.explanation) text += explanation_text(*endpoint.explanation);
  }
  return text;
}

std::string scenario_text(const ScenarioResult& scenario, bool colour) {
  std::string text =
      fmt::format("{}: {} ({})\n", painted(name_of(scenario.verdict), scenario.verdict, colour),
                  one_line(title(scenario)), method(scenario));
  const Rows rows = rows_of(scenario);
  std::vector<Labelled> labelled;
  for (const Endpoint* endpoint : rows.leading)
    labelled.emplace_back(endpoint, one_line(label(*endpoint)));
  text += table_text(labelled, colour);
  if (!rows.folded.empty()) {
    text += fmt::format(
        "  and {} more with no clear change, {} of them inconclusive; --format markdown lists "
        "them\n",
        rows.folded.size(),
        std::ranges::count(rows.folded, Verdict::kInconclusive, &Endpoint::verdict));
  }
  for (const auto& note : remarks(scenario))
    text += fmt::format("  note: {}\n", one_line(plain(note), kLongestNote));
  return text;
}

/// As from `bench-run A B C`.
bool are_rivals_of_one_command(const Analysis& analysis) {
  return analysis.scenarios.size() > 1 &&
         std::ranges::all_of(analysis.scenarios, [&](const ScenarioResult& scenario) {
           const auto& [base, head] = scenario.commands;
           return base == analysis.scenarios.front().commands.base && scenario.source.empty() &&
                  (scenario.name == head || scenario.name.starts_with(base + " → " + head));
         });
}

std::string rivals_text(const Analysis& analysis, bool colour) {
  std::vector<Labelled> rows;
  // Each with the commands that it is about.
  std::map<std::string, Strings> notes;
  for (const auto& scenario : analysis.scenarios) {
    const std::string command = one_line(scenario.commands.head);
    const bool gates = std::ranges::any_of(scenario.endpoints, &Endpoint::gated);
    for (const Endpoint* endpoint : rows_of(scenario).leading) {
      if (endpoint->gated || !gates)
        rows.emplace_back(endpoint, command + ": " + one_line(label(*endpoint)));
    }
    for (const auto& note : remarks(scenario))
      notes[one_line(plain(note), kLongestNote)].push_back(command);
  }
  std::string text =
      fmt::format("Against {}:\n{}", one_line(analysis.scenarios.front().commands.base),
                  table_text(rows, colour));
  for (const auto& [note, commands] : notes) {
    text += fmt::format(
        "  note{}: {}\n",
        commands.size() == analysis.scenarios.size() ? "" : " on " + join(commands, ", "), note);
  }
  return text;
}

}  // namespace

Strings align(const std::vector<Strings>& rows) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], display_width(row[i]));
  }
  Strings lines;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i)
      line += row[i] + std::string(widths[i] - display_width(row[i]) + 2, ' ');
    lines.push_back(line.substr(0, line.find_last_not_of(' ') + 1));
  }
  return lines;
}

std::string text(const Analysis& analysis, bool colour) {
  std::string text;
  if (are_rivals_of_one_command(analysis)) {
    text = rivals_text(analysis, colour) + '\n';
  } else {
    for (const auto& scenario : analysis.scenarios) text += scenario_text(scenario, colour) + '\n';
  }
  for (const auto& failure : analysis.failures)
    text += fmt::format("failed: {}\n", one_line(failure, kLongestNote));
  for (const auto& warning : analysis.warnings)
    text += fmt::format("warning: {}\n", one_line(plain(warning), kLongestNote));
  return text + fmt::format("Verdict: {}; {}.\n",
                            painted(name_of(analysis.verdict), analysis.verdict, colour),
                            conclusion(analysis));
}

}  // namespace benchpair::report
