#pragma once

#include "publisher/github/workflow_run.hpp"

namespace benchpair::github {

/// A pull request that edits the benchmark's workflow can drop a matrix job. Its artifacts,
/// `names`, are then held against those of the latest run that had the baseline's workflow.
[[nodiscard]] Findings check_jobs(Api& api, const WorkflowRun& run, const Revisions& revisions,
                                  const Strings& names, const std::string& prefix);

}  // namespace benchpair::github
