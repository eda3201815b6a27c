#include "publisher/shared_status.hpp"

#include <set>

#include "common/support/inert.hpp"

namespace benchpair {
namespace {

/// A run that passed, and had to leave the status red, says so after this in the status's link.
constexpr std::string_view kPassed = "#passed-";

}  // namespace

Standing read_standing(Forge& forge, const Target& target, const std::vector<Marker>& comments) {
  Standing standing;
  const auto statuses = forge.statuses(target);
  if (!statuses) {
    for (const auto& comment : comments) {
      if (comment.head == target.head_sha && from_name<Status>(comment.state) > Status::kSuccess)
        standing.objection = PostedStatus{{comment.state, "See its comment"}};
    }
    return standing;
  }
  std::set<std::string> seen;
  for (const auto& posted : *statuses) {
    if (posted.status.description.starts_with(kAccepted)) break;
    const auto mark = posted.url.rfind(kPassed);
    const bool passed = mark != std::string::npos || posted.status.is_success();
    const std::uint64_t run =
        mark == std::string::npos
            ? linked_run(posted.url)
            : parse_unsigned(posted.url.substr(mark + kPassed.size())).value_or(0);
    const std::string workflow = forge.workflow_of(run);
    if (workflow.empty() || !seen.insert(workflow).second) continue;
    if (workflow == forge.run().workflow) {
      standing.is_overtaken = run > forge.run().id;
    } else if (!passed) {
      standing.objection = posted;
    }
  }
  return standing;
}

PostedStatus shared_status(const CommitStatus& own, const BenchmarkRun& run,
                           const Standing& standing) {
  if (!own.is_success() || !standing.objection) return {own, run.url};
  const auto& [theirs, url] = *standing.objection;
  return {
      {theirs.state, one_line("Another workflow: " + theirs.description, kLongestDescription - 1)},
      url.empty() ? "" : fmt::format("{}{}{}", url, kPassed, run.id)};
}

}  // namespace benchpair
