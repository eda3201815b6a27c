#pragma once

#include "common/analysis/shards.hpp"
#include "publisher/github/pull_request.hpp"

namespace benchpair::github {

/// Nothing is wrong, and there is nothing to publish.
class Skip : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The benchmark run that set off this workflow, as the API describes it.
struct WorkflowRun {
  std::uint64_t id = 0;
  std::uint64_t number = 0;
  std::uint64_t attempt = 0;
  std::uint64_t repository = 0;
  bool succeeded = false;
  std::string head_sha;
  std::string head_branch;
  std::uint64_t head_repository = 0;
  std::string head_owner;
};

// Each throws Skip, or InputError for a refusal.

/// The event's run, once it is known to be a finished pull request run of that workflow file.
[[nodiscard]] WorkflowRun read_workflow_run(Api& api, const std::string& workflow_file);

/// The number of the pull request that the reports claim, once they all name this run.
[[nodiscard]] std::uint64_t claimed_pull_request(const std::vector<Run>& reports,
                                                 const WorkflowRun& run);

/// The pull request, once it is known to be the run's own and still to be at the run's head.
[[nodiscard]] PullRequest current_pull_request(Api& api, std::uint64_t number,
                                               const WorkflowRun& run);

/// The open pull requests at the run's head, for a run that has no report to name one.
[[nodiscard]] std::vector<std::uint64_t> pull_requests_at_head(Api& api, const WorkflowRun& run);

}  // namespace benchpair::github
