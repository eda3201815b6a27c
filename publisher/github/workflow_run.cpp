#include "publisher/github/workflow_run.hpp"

#include <algorithm>

#include "common/support/environment.hpp"
#include "common/support/inert.hpp"

namespace benchpair::github {
namespace {

void require_our_workflow(Api& api, const json::Node& run, const std::string& file) {
  const std::uint64_t repository = run["repository"]["id"].whole();
  if (parse_unsigned(required_variable("GITHUB_REPOSITORY_ID")) != repository)
    throw InputError("refused: the run belongs to another repository");
  const auto workflow =
      api.find("actions/workflows/" + http::percent_encoded(fs::path(file).filename()));
  if (!workflow)
    throw InputError("--workflow: the repository has no workflow file {}", quote(file));
  const std::string ours = workflow->root()["path"].text();
  const std::string path = run["path"].text();
  if (run["workflow_id"].whole() != workflow->root()["id"].whole() ||
      (path != ours && !path.starts_with(ours + '@'))) {
    throw InputError("refused: the run is of the workflow {}, not of {}", quote(path), quote(ours));
  }
}

/// By a run for the same head. A newer head shows in the pull request.
bool is_superseded(Api& api, const json::Node& run) {
  const auto runs = api.find(fmt::format("actions/workflows/{}/runs?per_page=100&head_sha={}",
                                         run["workflow_id"].whole(), run["head_sha"].text()));
  return runs &&
         std::ranges::any_of(runs->root()["workflow_runs"].items(), [&](const json::Node& other) {
           return other["run_number"].whole() > run["run_number"].whole() &&
                  other["conclusion"].text_or_empty() != "skipped" &&
                  other["event"].text() == run["event"].text() &&
                  other["head_branch"].text_or_empty() == run["head_branch"].text();
         });
}

QueueEntry queue_entry_of(const json::Node& run) {
  constexpr std::string_view kQueue = "gh-readonly-queue/";
  const std::string branch = run["head_branch"].text();
  const auto last = branch.rfind("/pr-");
  const Strings parts = split(branch.substr(last + 1), "-");
  if (!branch.starts_with(kQueue) || last == std::string::npos || last < kQueue.size() ||
      parts.size() != 3 || run["head_repository"]["id"].whole() != run["repository"]["id"].whole())
    throw InputError("refused: {} is no branch of this repository's merge queue", quote(branch));
  return {branch.substr(kQueue.size(), last - kQueue.size()), parse_unsigned(parts[1]).value_or(0),
          parts[2]};
}

}  // namespace

WorkflowRun read_workflow_run(Api& api, const std::string& workflow_file) {
  const std::string event_path = required_variable("GITHUB_EVENT_PATH");
  const json::Document event(read_file(event_path), event_path);
  const json::Node announced = event.root()["workflow_run"];
  if (announced.is_null()) throw InputError("{}: this is not a workflow_run event", event_path);
  const json::Document document = api.get(fmt::format("actions/runs/{}", announced["id"].whole()));
  const json::Node run = document.root();
  if (!run.has("head_branch") || !run.has("head_repository"))
    throw Skip("the run's branch or fork is gone");
  require_our_workflow(api, run, workflow_file);

  const std::string conclusion = run["conclusion"].text_or_empty();
  const bool is_queued = run["event"].text() == "merge_group";
  if (run["event"].text() != "pull_request" && !is_queued)
    throw Skip("the run is not for a pull request");
  if (run["run_attempt"].whole() != announced["run_attempt"].whole())
    throw Skip("the run has been started again");
  if (run["status"].text() != "completed" ||
      std::ranges::count(split("success failure timed_out cancelled"), conclusion) == 0)
    throw Skip("the run had nothing to do, or has not finished");
  if (!is_object_name(run["head_sha"].text())) run["head_sha"].fail("expected a commit hash");
  const std::string full_name = run["head_repository"]["full_name"].text_or_empty();
  const std::string owner = run["head_repository"]["owner"]["login"].text_or_empty();
  const std::uint64_t id = announced["id"].whole();
  // A job that hits its time limit ends as cancelled too.
  if (conclusion == "cancelled" && is_superseded(api, run))
    throw Skip("the run was cancelled for a newer one");
  return {{.head_sha = run["head_sha"].text(),
           .workflow = std::to_string(run["workflow_id"].whole()),
           .workflow_name = fs::path(workflow_file).filename(),
           .id = id,
           .number = run["run_number"].whole(),
           .attempt = run["run_attempt"].whole(),
           .url = run_url(id),
           .succeeded = conclusion == "success",
           .was_cut_off = conclusion == "cancelled"},
          run["repository"]["id"].whole(),
          run["head_branch"].text(),
          run["head_repository"]["id"].whole(),
          owner.empty() ? full_name.substr(0, full_name.find('/')) : owner,
          is_queued ? std::optional(queue_entry_of(run)) : std::nullopt};
}

std::uint64_t claimed_pull_request(const std::vector<Run>& reports, const WorkflowRun& run) {
  for (const auto& report : reports) {
    const Provenance& claim = report.artifact.provenance;
    const auto refuse = [&](std::string_view what) {
      throw InputError("refused: the artifact {} names {}", quote(report.name), what);
    };
    if (claim.repository_id != run.repository ||
        lowercase(claim.repository) != lowercase(required_variable("GITHUB_REPOSITORY")))
      refuse("another repository");
    if (claim.run_id != run.id) refuse("another run");
    if (!claim.run_attempt || claim.run_attempt > run.attempt) refuse("a later attempt, or none");
    if (!claim.pr_number && !run.queued) refuse("no pull request");
  }
  if (run.queued) return 0;
  require_agreement(reports);
  return reports.front().artifact.provenance.pr_number.value_or(0);
}

PullRequest current_pull_request(Api& api, std::uint64_t number, const WorkflowRun& run) {
  const auto pull = read_pull_request(api, number);
  if (!pull) throw InputError("refused: there is no pull request {}", number);
  if (!pull->head_repository) throw Skip("the pull request's fork is gone");
  if (pull->base_repository != run.repository || pull->head_repository != run.head_repository ||
      pull->head_branch != run.head_branch) {
    throw InputError("refused: pull request {} is from another repository or branch than the run",
                     number);
  }
  if (!pull->is_open || pull->is_locked) throw Skip("the pull request is closed or locked");
  if (pull->head_sha != run.head_sha) throw Skip("the pull request has a newer head");
  return *pull;
}

std::vector<std::uint64_t> pull_requests_at_head(Api& api, const WorkflowRun& run) {
  std::vector<std::uint64_t> numbers;
  api.list("pulls?state=open&head=" + http::percent_encoded(run.head_owner + ':' + run.head_branch),
           "", [&](const json::Node& pull) {
             const json::Node head = pull["head"];
             if (head["sha"].text() == run.head_sha && head.has("repo") &&
                 head["repo"]["id"].whole() == run.head_repository)
               numbers.push_back(pull["number"].whole());
           });
  return numbers;
}

}  // namespace benchpair::github
