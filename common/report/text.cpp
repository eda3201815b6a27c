#include "common/report/text.hpp"

#include <algorithm>

#include "common/report/figures.hpp"
#include "common/report/growth.hpp"
#include "common/report/headline.hpp"
#include "common/report/phrases.hpp"
#include "common/support/inert.hpp"

namespace benchpair::report {
namespace {

constexpr std::size_t kLongestNote = 600;
constexpr std::size_t kLongestSubject = 120;

std::string painted(std::string_view words, Verdict verdict, bool colour) {
  constexpr std::array kColours{"1", "1;32", "1;33", "1;31", "1;31"};
  if (!colour || words.empty()) return std::string(words);
  return fmt::format("\x1b[{}m{}\x1b[0m", kColours.at(static_cast<std::size_t>(verdict)), words);
}

std::string explanation_text(const Explanation& explanation) {
  constexpr std::size_t kLongestFunction = 80;
  std::vector<Strings> rows = growth_rows(
      explanation, [](std::string_view name) { return one_line(name, kLongestFunction); });
  std::string text;
  if (explanation.functions.empty()) text = fmt::format("      {}\n", no_growth(explanation));
  // A name must not begin a line, where it could be a workflow command.
  for (auto& row : rows) row = {fmt::format("      {:>4}", row[3]), row[1], "→", row[2], row[0]};
  if (!rows.empty()) text = "      where the extra time goes:\n" + join(align(rows), "\n") + '\n';
  for (const auto& sentence : heap_sentences(explanation, quote))
    text += "      " + sentence + '\n';
  return text;
}

std::string listing_text(const Listing& listing, bool colour) {
  std::vector<Strings> cells;
  for (const Row& row : listing.rows) {
    const PerSide<std::string> shown = values(*row.endpoint);
    cells.push_back({outcome(row), one_line(row.name), shown.base, "→", shown.head,
                     change(*row.endpoint), listing.has_several_bars ? bar(*row.endpoint) : ""});
  }
  const Strings lines = align(cells);
  std::string text = listing.counts.empty() ? "" : "  " + listing.counts + '\n';
  if (!listing.prefix.empty())
    text += fmt::format("  Each name begins with {}\n", one_line(listing.prefix));
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const Row& row = listing.rows[i];
    const std::string& word = cells[i].front();
    text +=
        "  " + painted(word, appearance_of(row.rank), colour) + lines[i].substr(word.size()) + '\n';
    if (const std::string comment = comment_on(row); !comment.empty())
      text += "      " + comment + '\n';
    if (row.endpoint->explanation) text += explanation_text(*row.endpoint->explanation);
  }
  return listing.rest.empty() ? text : text + "  " + listing.rest + '\n';
}

std::string remarks_text(const Analysis& analysis, bool for_details) {
  std::string text;
  for (const auto& [heading, scenario, note] : remarks(analysis, for_details)) {
    text += fmt::format("  {}: {}{}\n", heading, scenario.empty() ? "" : one_line(scenario) + ": ",
                        one_line(plain(note), kLongestNote));
  }
  return text;
}

std::string details_text(const Analysis& analysis) {
  std::string text;
  for (const auto& scenario : analysis.scenarios) {
    text += fmt::format("Details of {} ({})\n", one_line(title(scenario)), method(scenario));
    std::vector<Strings> cells{
        {"  Result", "Metric", "Base: median / p95, mean ± SD", "Head", "Change"}};
    for (const Row& row : rows_of(scenario)) {
      const Endpoint& endpoint = *row.endpoint;
      cells.push_back({"  " + outcome(row), one_line(label(endpoint)),
                       spread(endpoint, Side::kBase), spread(endpoint, Side::kHead),
                       change(endpoint),
                       endpoint.trial_cv ? "CV " + percent(*endpoint.trial_cv) : bar(endpoint)});
    }
    if (cells.size() > 1) text += join(align(cells), "\n") + '\n';
  }
  return text + remarks_text(analysis, true);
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

std::string text(const Analysis& analysis, const TextStyle& style) {
  const auto inert = [](std::string_view name) {
    return "'" + one_line(name, kLongestSubject) + "'";
  };
  std::string text = painted(headline(analysis, inert), analysis.verdict, style.colour) + "\n\n";
  if (const std::string base = common_base(analysis); !base.empty())
    text += fmt::format("  Against {}:\n", one_line(base));
  text += listing_text(listing_of(analysis), style.colour) + remarks_text(analysis, false) + '\n';
  if (style.verbose) text += details_text(analysis) + '\n';
  return text + fmt::format("Verdict: {}.{}\n", name_of(analysis.verdict),
                            style.verbose || analysis.scenarios.empty()
                                ? ""
                                : " For every metric and the method, add --verbose.");
}

}  // namespace benchpair::report
