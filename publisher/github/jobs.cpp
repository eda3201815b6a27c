#include "publisher/github/jobs.hpp"

#include <set>

#include "publisher/github/artifacts.hpp"

namespace benchpair::github {
namespace {

/// The name of the workflow file's blob in that commit; empty if it has none.
std::string workflow_at(Api& api, const WorkflowRun& run, const std::string& commit) {
  const auto file = api.find(fmt::format("contents/.github/workflows/{}?ref={}",
                                         http::percent_encoded(run.workflow_name), commit));
  return file ? file->root()["sha"].text() : "";
}

/// More shards or fewer are still one job, and the artifacts say if one is missing.
std::set<std::string> jobs_behind(const Strings& names) {
  std::set<std::string> jobs;
  for (const auto& name : names)
    jobs.insert(job_of_shard(name).empty() ? name : job_of_shard(name));
  return jobs;
}

std::set<std::string> jobs_with(Api& api, const WorkflowRun& run, const std::string& workflow,
                                const std::string& prefix) {
  constexpr int kMostRuns = 30;
  const auto runs = api.find(
      fmt::format("actions/workflows/{}/runs?status=success&per_page={}", run.workflow, kMostRuns));
  for (const auto& earlier :
       runs ? runs->root()["workflow_runs"].items() : std::vector<json::Node>{}) {
    const std::string head = earlier["head_sha"].text();
    if (earlier["id"].whole() == run.id || !is_object_name(head) ||
        workflow_at(api, run, head) != workflow)
      continue;
    if (auto jobs = jobs_behind(artifact_names(api, earlier["id"].whole(), prefix)); !jobs.empty())
      return jobs;
  }
  return {};
}

}  // namespace

Findings check_jobs(Api& api, const WorkflowRun& run, const Revisions& revisions,
                    const Strings& names, const std::string& prefix) {
  const std::string trusted = workflow_at(api, run, revisions.base);
  if (trusted.empty() || trusted == workflow_at(api, run, revisions.merge)) return {};
  const std::set<std::string> expected = jobs_with(api, run, trusted, prefix);
  if (expected.empty()) return {{Cause::kJobsUnknown}};
  const std::set<std::string> present = jobs_behind(names);
  Findings findings;
  for (const auto& job : expected) {
    if (!present.contains(job)) findings.push_back({Cause::kJobMissing, job});
  }
  return findings;
}

}  // namespace benchpair::github
