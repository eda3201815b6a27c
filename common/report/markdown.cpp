#include "common/report/markdown.hpp"

#include <algorithm>
#include <limits>

#include "common/report/figures.hpp"
#include "common/report/growth.hpp"
#include "common/report/headline.hpp"
#include "common/report/names.hpp"
#include "common/report/phrases.hpp"
#include "common/support/inert.hpp"

namespace benchpair::report {
namespace {

constexpr std::size_t kLinesOfAnExplanation = 8;

/// The lines come in the order of their importance.
std::string first_lines(const Strings& lines, std::size_t most) {
  const std::size_t dropped = lines.size() - std::min(lines.size(), most);
  std::string text;
  for (std::size_t i = 0; i + dropped < lines.size(); ++i) text += lines[i] + '\n';
  if (dropped > 0)
    text += fmt::format("\n{} left out for length; the artifact has them all.\n",
                        count_of(dropped, "row"));
  return text.empty() ? "" : text + '\n';
}

std::string table_row(const Strings& cells) {
  return "| " + join(cells, " | ") + " |";
}

/// The second and third columns hold the two sides' values.
std::string table(const Strings& headings, const Strings& lines, std::size_t most) {
  if (lines.empty()) return "";
  std::string rule = "|";
  for (std::size_t i = 0; i < headings.size(); ++i) rule += i == 1 || i == 2 ? "--:|" : "---|";
  return table_row(headings) + '\n' + rule + '\n' + first_lines(lines, most);
}

std::string inert(const Note& note) {
  constexpr std::size_t kLongestNote = 500;
  return plain({note.text, note.untrusted.empty() ? "" : code_span(note.untrusted, kLongestNote)});
}

std::string results_table(const Listing& listing, std::size_t most_rows) {
  Strings lines;
  for (const Row& row : listing.rows) {
    const PerSide<std::string> shown = values(*row.endpoint);
    std::string result = row.rank <= Rank::kSurelyWorse ? "**" + outcome(row) + "**" : outcome(row);
    if (listing.has_several_bars && row.endpoint->limit) result += " (" + bar(*row.endpoint) + ')';
    lines.push_back(
        table_row({code_cell(row.name), shown.base, shown.head, change(*row.endpoint), result}));
  }
  return (listing.counts.empty() ? "" : listing.counts + "\n\n") +
         table({listing.prefix.empty() ? "Benchmark" : code_cell(listing.prefix + "…"), "Base",
                "Head", "Change", "Result"},
               lines, most_rows) +
         (listing.rest.empty() ? "" : listing.rest + "\n\n");
}

/// A small table, which counts as one line.
std::string explanation_lines(const Row& row, const Explanation& explanation) {
  const auto rows = growth_rows(explanation, code_cell);
  const std::string subject = code_span(row.subject);
  std::string text;
  if (explanation.functions.empty()) {
    text = fmt::format("In {}, {}.\n", subject, no_growth(explanation));
  } else if (!rows.empty()) {
    text = fmt::format(
        "Where the extra time of {} goes:\n\n| Function | Base | Head | Share of the slowdown "
        "|\n|---|--:|--:|--:|\n",
        subject);
  }
  for (const auto& cells : rows) text += table_row(cells) + '\n';
  const Strings sentences =
      heap_sentences(explanation, [](std::string_view name) { return code_span(name); });
  if (sentences.empty()) return text;
  return fmt::format("{}{}In {}, {}.\n", text, text.empty() ? "" : "\n", subject,
                     join(sentences, "; "));
}

Strings remark_lines(const Analysis& analysis, bool for_details) {
  Strings lines;
  for (const auto& [heading, scenario, note] : remarks(analysis, for_details)) {
    std::string line = "- ";
    if (heading != "note") line += heading == "failed" ? "**Failed:** " : "Warning: ";
    lines.push_back(line + (scenario.empty() ? "" : code_span(scenario) + ": ") + inert(note));
  }
  return lines;
}

std::string every_metric(const std::vector<Row>& rows, std::size_t most_rows) {
  Strings lines;
  for (const Row& row : rows) {
    const Endpoint& endpoint = *row.endpoint;
    lines.push_back(table_row(
        {code_cell(shortened(row.name, kLongestName)), spread(endpoint, Side::kBase),
         spread(endpoint, Side::kHead), change(endpoint),
         outcome(row) + (endpoint.trial_cv ? ", CV " + percent(*endpoint.trial_cv) : "")}));
  }
  return table({"Benchmark", "Base: median / p95, mean ± SD", "Head", "Change", "Result"}, lines,
               most_rows);
}

/// Those that are not reached have no figures worth a row.
std::string folded_group(const std::string& group, std::vector<Row> rows, std::size_t most_rows) {
  const std::string summary =
      (group.empty() ? "" : "<code>" + markup_text(group) + "</code>: ") + counts_of(rows);
  Listing measured;
  Strings unreached;
  for (Row& row : rows) {
    if (!group.empty()) row.name.erase(0, row.name.find_first_not_of("./:> ", group.size()));
    row.name = shortened(row.name, kLongestName);
    if (row.rank != Rank::kNotReached) measured.rows.push_back(row);
    if (row.rank == Rank::kNotReached && unreached.size() < most_rows)
      unreached.push_back(code_span(row.name));
  }
  return markdown_details(
      summary, results_table(measured, most_rows) +
                   (unreached.empty() ? "" : "Not reached: " + join(unreached, ", ") + "\n\n"));
}

std::string folded_groups(const std::vector<Row>& rows, std::size_t most_rows) {
  constexpr std::size_t kMostGroups = 12;
  std::map<std::string, std::vector<Row>> groups;
  for (const Row& row : rows) {
    if (row.rank < Rank::kNotGated) groups[group_of(row.name)].push_back(row);
  }
  if (groups.size() > kMostGroups) {
    groups = {{"", rows}};
    std::erase_if(groups[""], [](const Row& row) { return row.rank >= Rank::kNotGated; });
  }
  std::string text;
  for (const auto& [group, own] : groups)
    text += most_rows > 0 ? folded_group(group, own, most_rows) : "";
  return text;
}

std::string details(const Analysis& analysis, std::size_t most_rows) {
  const std::vector<Row> rows = rows_of(analysis);
  Strings methods;
  for (const auto& scenario : analysis.scenarios)
    methods.push_back(fmt::format("- {}: {}", code_span(title(scenario)), method(scenario)));
  std::ranges::move(remark_lines(analysis, true), std::back_inserter(methods));
  if (is_crowd(rows))
    return folded_groups(rows, most_rows) +
           markdown_details("How it was measured", first_lines(methods, most_rows));
  return markdown_details("Every metric, and how it was measured",
                          every_metric(rows, most_rows) + first_lines(methods, most_rows));
}

}  // namespace

std::string markdown_headline(const Analysis& analysis) {
  constexpr std::array kMarks{"ℹ️", "✅", "❔", "❌", "💥"};
  constexpr std::size_t kLongestSubject = 120;
  return fmt::format(
      "### {} {}\n\n", kMarks.at(static_cast<std::size_t>(analysis.verdict)),
      headline(analysis, [](std::string_view name) { return code_span(name, kLongestSubject); }));
}

std::string markdown_notes(const std::vector<Note>& notes, std::size_t most_rows) {
  Strings lines;
  for (const auto& note : notes) lines.push_back("- " + inert(note));
  return first_lines(lines, most_rows);
}

std::string markdown_details(std::string_view summary, std::string_view content) {
  return content.empty()
             ? ""
             : fmt::format("<details><summary>{}</summary>\n\n{}</details>\n\n", summary, content);
}

std::string markdown_body(const Analysis& analysis, std::size_t most_rows) {
  const Listing listing = listing_of(analysis);
  Strings notes = remark_lines(analysis, false);
  Strings comments;
  Strings explanations;
  for (const Row& row : listing.rows) {
    if (const std::string comment = comment_on(row); !comment.empty())
      comments.push_back(fmt::format("- {}: {}", code_span(row.subject), comment));
    if (const auto& explanation = row.endpoint->explanation)
      explanations.push_back(explanation_lines(row, *explanation));
  }
  notes.insert(analysis.verdict == Verdict::kFailure ? notes.end() : notes.begin(),
               comments.begin(), comments.end());
  const std::string base = common_base(analysis);
  return (base.empty() ? "" : "Against " + code_span(base) + ":\n\n") +
         results_table(listing, most_rows) + first_lines(notes, most_rows) +
         first_lines(explanations, most_rows / kLinesOfAnExplanation) +
         details(analysis, most_rows);
}

std::string markdown(const Analysis& analysis) {
  return markdown_headline(analysis) +
         markdown_body(analysis, std::numeric_limits<std::size_t>::max());
}

}  // namespace benchpair::report
