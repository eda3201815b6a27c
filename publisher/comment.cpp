#include "publisher/comment.hpp"

#include <algorithm>
#include <set>

#include "common/report/markdown.hpp"
#include "common/report/rows.hpp"
#include "common/suite/words.hpp"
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

std::string workflow_text(const Origin& origin) {
  constexpr std::size_t kLongestWorkflow = 100;
  return origin.workflow.empty()
             ? ""
             : " Workflow: " + code_span(origin.workflow, kLongestWorkflow) + '.';
}

std::string provenance_text(const Judgement& judgement, const Revisions& revisions,
                            const Origin& origin) {
  constexpr std::size_t kMostMachines = 8;
  std::set<std::string> machines;
  for (const auto& section : judgement.sections) {
    if (machines.size() < kMostMachines) machines.insert(code_span(section.provenance.machine.cpu));
  }
  return fmt::format(
      "<sub>Benchmark verdict: {}. Baseline {}, pull request head {}, test merge {}. Measured on "
      "{}{}.{} The commits were checked and every statistic was recomputed, but the timings are "
      "the "
      "pull request's own.</sub>\n\n",
      name_of(judgement.whole.verdict), revisions.base, revisions.head, revisions.merge,
      join(Strings(machines.begin(), machines.end()), ", "),
      origin.url.empty() ? "" : fmt::format(", in [this run]({})", origin.url),
      workflow_text(origin));
}

/// The run's arguments are the pull request's, so each stays one quoted word on our own line.
std::string run_command(const Provenance& provenance, const std::string& base) {
  constexpr std::size_t kLongestCommand = 500;
  const std::string start = "bench-run --baseline " + base;
  std::string command = start;
  for (const auto& argument : provenance.arguments) command += ' ' + shell_word(argument);
  return one_line(command, kLongestCommand) == command
             ? command
             : start + "  # and the workflow's other arguments";
}

std::string reproduction(const Judgement& judgement, const Revisions& revisions) {
  constexpr std::size_t kMostCommands = 4;
  Strings commands;
  for (const auto& section : judgement.sections) {
    std::string command = run_command(section.provenance, revisions.base);
    if (commands.size() < kMostCommands && std::ranges::count(commands, command) == 0)
      commands.push_back(std::move(command));
  }
  return fmt::format(
      "To measure it on your own machine, which runs the pull request's code:\n\n```sh\ngit fetch "
      "origin {0} {1}\ngit checkout --detach {0}\ngit merge --no-ff --no-edit {1}\n{2}\n```\n",
      revisions.base, revisions.head, join(commands, "\n"));
}

std::string compose(const Judgement& judgement, const Revisions& revisions, const Origin& origin,
                    std::size_t most_rows) {
  std::string body = report::markdown_headline(judgement.whole);
  if (!revisions.merge_is_verified) {
    body +=
        "> **Warning: merge not verified.** GitHub has no test merge of these two parents to "
        "compare with, and its comparisons do not settle it, so the measured one could hold other "
        "changes. Push again to renew it.\n\n";
  }
  body += report::markdown_notes(judgement.whole.warnings, std::max<std::size_t>(most_rows, 1));
  std::vector<const Section*> worst_first;
  for (const auto& section : judgement.sections) worst_first.push_back(&section);
  std::ranges::stable_sort(worst_first, std::greater{},
                           [](const Section* section) { return section->analysis.verdict; });
  for (const Section* section : worst_first) {
    constexpr std::size_t kLongestTitle = 60;
    if (judgement.sections.size() > 1)
      body += fmt::format("#### {}: {}\n\n", code_span(section->name, kLongestTitle),
                          name_of(section->analysis.verdict));
    body += report::markdown_body(section->analysis, most_rows);
  }
  return body + report::markdown_notes(judgement.differences, most_rows) + changes_note(judgement) +
         provenance_text(judgement, revisions, origin) + reproduction(judgement, revisions);
}

}  // namespace

std::string comment_body(const Judgement& judgement, const Revisions& revisions,
                         const Origin& origin) {
  for (std::size_t most_rows = 1024;; most_rows /= 2) {
    std::string body = compose(judgement, revisions, origin, most_rows);
    if (body.size() <= kLongestBody || most_rows == 0) return body;
  }
}

bool is_quiet(const Judgement& judgement, const Revisions& revisions) {
  const auto is_news = [](const report::Row& row) {
    return row.rank <= report::Rank::kImprovement ||
           // In a scenario that the policy only reports.
           (row.endpoint->gated && row.endpoint->verdict > Verdict::kPass);
  };
  return judgement.whole.verdict <= Verdict::kPass && revisions.merge_is_verified &&
         judgement.differences.empty() && changes_note(judgement).empty() &&
         std::ranges::none_of(report::rows_of(judgement.whole), is_news);
}

std::string no_result_body(const std::string& head, const Origin& origin) {
  return fmt::format(
      "### ❔ Benchmark: no result for this head\n\n{} for {} left no usable artifact.{}\n",
      origin.url.empty() ? "The run" : fmt::format("[The run]({})", origin.url), head,
      workflow_text(origin));
}

}  // namespace benchpair
