#include "publisher/comment.hpp"

#include <algorithm>
#include <set>

#include "common/report/findings.hpp"
#include "common/report/markdown.hpp"
#include "common/suite/words.hpp"
#include "common/support/inert.hpp"

namespace benchpair {
namespace {

/// GitHub's 65,536, less room for the marker.
constexpr std::size_t kLongestBody = 65'000;

std::string workflow_text(const Origin& origin) {
  constexpr std::size_t kLongestWorkflow = 100;
  return origin.workflow.empty()
             ? ""
             : " Workflow: " + code_span(origin.workflow, kLongestWorkflow) + '.';
}

std::string provenance_text(const Dossier& dossier, Verdict verdict, const Revisions& revisions,
                            const Origin& origin) {
  constexpr std::size_t kMostMachines = 8;
  std::set<std::string> machines;
  for (const auto& section : dossier.sections) {
    if (machines.size() < kMostMachines) machines.insert(code_span(section.provenance.machine.cpu));
  }
  return fmt::format(
      "<sub>Benchmark verdict: {}. Baseline {}, pull request head {}, test merge {}. Measured on "
      "{}{}.{} The commits were checked and every statistic was recomputed, but the timings are "
      "the "
      "pull request's own.</sub>\n\n",
      name_of(verdict), revisions.base, revisions.head, revisions.merge,
      join(Strings(machines.begin(), machines.end()), ", "),
      origin.url.empty() ? "" : fmt::format(", in [this run]({})", origin.url),
      workflow_text(origin));
}

/// The run's arguments are the pull request's, so each stays one quoted word on our own line. What
/// was taken out of them comes from the reader's own variables.
std::string run_command(const Provenance& provenance, const std::string& base) {
  constexpr std::size_t kLongestCommand = 500;
  const std::string start = "bench-run --baseline " + base;
  std::string command = start;
  for (const auto& argument : provenance.arguments) command += ' ' + shell_word(argument);
  Strings to_set;
  for (const auto& name : std::set(provenance.hidden.begin(), provenance.hidden.end())) {
    if (!is_variable_name(name) || command.size() > kLongestCommand) continue;
    // The braces have made `shell_word` quote it.
    command = replace_all(command, "${" + name + '}', "'\"$" + name + "\"'");
    if (name != "HOME" && name != "PWD") to_set.push_back(name);
  }
  if (!to_set.empty()) command += "  # first set " + join(to_set, ", ");
  return one_line(command, kLongestCommand) == command
             ? command
             : start + "  # and the workflow's other arguments";
}

std::string reproduction(const Dossier& dossier, const Revisions& revisions) {
  constexpr std::size_t kMostCommands = 4;
  Strings commands;
  for (const auto& section : dossier.sections) {
    std::string command = run_command(section.provenance, revisions.base);
    if (commands.size() < kMostCommands && std::ranges::count(commands, command) == 0)
      commands.push_back(std::move(command));
  }
  return fmt::format(
      "To measure it on your own machine, which runs the pull request's code:\n\n```sh\ngit fetch "
      "origin {0} {1}\ngit checkout --detach {0}\ngit merge --no-ff --no-edit {1}\n{2}\n```\n",
      revisions.base, revisions.head, join(commands, "\n"));
}

/// What is the same however many rows there is room for.
struct Parts {
  std::string headline;
  /// What keeps the result from passing, and what a reviewer should know besides.
  std::vector<report::Note> warnings;
  std::vector<report::Note> news;
  /// With their names, the worst first.
  std::vector<std::pair<std::string, Analysis>> sections;
  std::string ending;
};

std::string compose(const Parts& parts, std::size_t most_rows) {
  constexpr std::size_t kLongestTitle = 60;
  std::string body =
      parts.headline + report::markdown_notes(parts.warnings, std::max<std::size_t>(most_rows, 1));
  for (const auto& [name, analysis] : parts.sections) {
    if (parts.sections.size() > 1)
      body +=
          fmt::format("#### {}: {}\n\n", code_span(name, kLongestTitle), name_of(analysis.verdict));
    body += report::markdown_body(analysis, most_rows);
  }
  return body + report::markdown_notes(parts.news, std::max<std::size_t>(most_rows, 1)) +
         parts.ending;
}

}  // namespace

std::string comment_body(const Dossier& dossier, const Analysis& whole, const Revisions& revisions,
                         const Origin& origin) {
  Parts parts{.headline = report::markdown_headline(whole),
              .ending = provenance_text(dossier, whole.verdict, revisions, origin) +
                        reproduction(dossier, revisions)};
  for (const auto& finding : dossier.findings)
    (weight_of(finding.cause).is_news ? parts.news : parts.warnings)
        .push_back(report::words_for(finding));
  for (const auto& section : dossier.sections)
    parts.sections.emplace_back(section.name, judge(section.evidence));
  std::ranges::stable_sort(parts.sections, std::greater{},
                           [](const auto& section) { return section.second.verdict; });

  for (std::size_t most_rows = 1024;; most_rows /= 2) {
    std::string body = compose(parts, most_rows);
    if (body.size() <= kLongestBody || most_rows == 0) return body;
  }
}

std::string no_result_body(const std::string& head, const Origin& origin) {
  return fmt::format(
      "### ❔ Benchmark: no result for this head\n\n{} for {} left no usable artifact.{}\n",
      origin.url.empty() ? "The run" : fmt::format("[The run]({})", origin.url), head,
      workflow_text(origin));
}

}  // namespace benchpair
