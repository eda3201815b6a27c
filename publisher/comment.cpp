#include "publisher/comment.hpp"

#include <algorithm>
#include <set>

#include "common/report/markdown.hpp"
#include "common/support/inert.hpp"

namespace benchpair {
namespace {

/// GitHub's 65,536, less room for the marker.
constexpr std::size_t kLongestBody = 65'000;

std::string changes_note(const Judgement& judgement) {
  using Field = std::string SideProvenance::*;
  const std::array<std::pair<const char*, Field>, 5> parts{
      {{"suite", &SideProvenance::suite},
       {"fixtures", &SideProvenance::fixtures},
       {"commands", &SideProvenance::commands},
       {"build", &SideProvenance::build},
       {"environment", &SideProvenance::environment}}};
  Strings changed;
  for (const auto& part : parts) {
    const auto differs = [&](const Section& section) {
      return section.provenance.base.*part.second != section.provenance.head.*part.second;
    };
    if (std::ranges::any_of(judgement.sections, differs)) changed.emplace_back(part.first);
  }
  if (changed.empty()) return "";
  return fmt::format(
      "> **This pull request changed the benchmark's {}.** Both sides ran its version, so review "
      "that change too.\n\n",
      join(changed, ", "));
}

std::string provenance_text(const Judgement& judgement, const Revisions& revisions,
                            const std::string& run_url) {
  constexpr std::size_t kMostMachines = 8;
  std::set<std::string> machines;
  for (const auto& section : judgement.sections) {
    if (machines.size() < kMostMachines) machines.insert(code_span(section.provenance.machine.cpu));
  }
  return fmt::format(
             "Baseline {0}, pull request head {1}, test merge {2}.\nMeasured on {3}{4}.\n\n",
             revisions.base, revisions.head, revisions.merge,
             join(Strings(machines.begin(), machines.end()), ", "),
             run_url.empty() ? "" : fmt::format(", in [this run]({})", run_url)) +
         report::markdown_details(
             "Reproduce", fmt::format("This runs the pull request's code.\n\n```sh\ngit fetch "
                                      "origin {0} {1}\ngit checkout --detach {0}\ngit merge "
                                      "--no-ff --no-edit {1}\nbench-run --baseline {0}\n```\n\n"
                                      "The commits were checked and every statistic was "
                                      "recomputed, but the timings are the pull request's own.\n\n",
                                      revisions.base, revisions.head));
}

std::string compose(const Judgement& judgement, const Revisions& revisions,
                    const std::string& run_url, std::size_t most_rows) {
  std::string body = report::markdown_headline(judgement.whole);
  if (!revisions.merge_is_verified) {
    body +=
        "> **Warning: merge not verified.** GitHub has no test merge of these two parents to "
        "compare with, and its comparisons do not settle it, so the measured one could hold other "
        "changes. Push again to renew it.\n\n";
  }
  body += report::markdown_notes(judgement.whole.warnings, std::max<std::size_t>(most_rows, 1));
  for (const auto& section : judgement.sections) {
    constexpr std::size_t kLongestTitle = 60;
    if (judgement.sections.size() > 1)
      body += fmt::format("### {}: {}\n\n", code_span(section.name, kLongestTitle),
                          name_of(section.analysis.verdict));
    body += report::markdown_body(section.analysis, most_rows);
  }
  return body + report::markdown_notes(judgement.differences, most_rows) + changes_note(judgement) +
         provenance_text(judgement, revisions, run_url);
}

}  // namespace

std::string comment_body(const Judgement& judgement, const Revisions& revisions,
                         const std::string& run_url) {
  for (std::size_t most_rows = 1024;; most_rows /= 2) {
    std::string body = compose(judgement, revisions, run_url, most_rows);
    if (body.size() <= kLongestBody || most_rows == 0) return body;
  }
}

bool is_quiet(const Judgement& judgement, const Revisions& revisions) {
  const auto has_moved = [](const Endpoint& endpoint) {
    if (endpoint.verdict > Verdict::kPass) return true;
    if (endpoint.kind != Kind::kRatio || !endpoint.gated || !endpoint.interval) return false;
    const double mirrored = 1 / endpoint.limit.value_or(1);
    return endpoint.better == Direction::kLower ? endpoint.interval->high < mirrored
                                                : endpoint.interval->low > mirrored;
  };
  const auto has_news = [&](const ScenarioResult& scenario) {
    return std::ranges::any_of(scenario.endpoints, has_moved);
  };
  return judgement.whole.verdict <= Verdict::kPass && revisions.merge_is_verified &&
         judgement.differences.empty() && changes_note(judgement).empty() &&
         std::ranges::none_of(judgement.whole.scenarios, has_news);
}

std::string no_result_body(const std::string& head, const std::string& run_url) {
  return fmt::format(
      "## ❔ Benchmark: no result for this head\n\n{} for {} left no usable artifact.\n",
      run_url.empty() ? "The run" : fmt::format("[The run]({})", run_url), head);
}

}  // namespace benchpair
