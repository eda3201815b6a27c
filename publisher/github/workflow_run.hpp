#pragma once

#include "publisher/forges/forge.hpp"
#include "publisher/github/pull_request.hpp"

namespace benchpair::github {

/// An entry of a merge queue, from its branch "gh-readonly-queue/BRANCH/pr-NUMBER-COMMIT".
struct QueueEntry {
  std::string base_branch;
  std::uint64_t pull_request = 0;
  /// The commit that it was made on top of.
  std::string ahead;
};

/// The benchmark run that set off this workflow, as the API describes it.
struct WorkflowRun : BenchmarkRun {
  std::uint64_t repository = 0;
  std::string head_branch;
  std::uint64_t head_repository = 0;
  std::string head_owner;
  std::optional<QueueEntry> queued;
};

// Each throws Skip, or InputError for a refusal.

/// The event's run, once it is known to be a finished run of that workflow file, for a pull
/// request or a merge queue.
[[nodiscard]] WorkflowRun read_workflow_run(Api& api, const std::string& workflow_file);

/// The number of the pull request that the reports claim, once they all name this run. Zero in a
/// merge queue.
[[nodiscard]] std::uint64_t claimed_pull_request(const std::vector<Run>& reports,
                                                 const WorkflowRun& run);

/// The pull request, once it is known to be the run's own and still to be at the run's head.
[[nodiscard]] PullRequest current_pull_request(Api& api, std::uint64_t number,
                                               const WorkflowRun& run);

/// The open pull requests at the run's head, for a run that has no report to name one.
[[nodiscard]] std::vector<std::uint64_t> pull_requests_at_head(Api& api, const WorkflowRun& run);

}  // namespace benchpair::github
