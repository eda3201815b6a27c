#include "publisher/github/github.hpp"

#include "common/judge/judge.hpp"
#include "common/support/environment.hpp"
#include "common/support/inert.hpp"
#include "common/support/log.hpp"
#include "publisher/github/artifacts.hpp"
#include "publisher/github/jobs.hpp"
#include "publisher/github/workflow_run.hpp"

namespace benchpair::github {
namespace {

/// Its version is promised until March 2028. The next has no `merge_commit_sha` to check a merge
/// by.
Api github_api() {
  return {environment_value("GITHUB_API_URL", "https://api.github.com"),
          "/repos/" + required_variable("GITHUB_REPOSITORY"),
          {"GITHUB_TOKEN"},
          {.headers = {"Accept: application/vnd.github+json", "X-GitHub-Api-Version: 2022-11-28"}}};
}

Target target_of(const PullRequest& pull) {
  return {pull.number, pull.head_sha, pull.base_branch};
}

class GitHub : public Forge {
 public:
  GitHub(const std::string& workflow_file, std::string artifact_prefix)
      : api_(github_api()),
        run_(read_workflow_run(api_, workflow_file)),
        artifact_prefix_(std::move(artifact_prefix)),
        workflows_{{0, ""}, {run_.id, run_.workflow}} {}

  Api& api() override { return api_; }
  [[nodiscard]] const BenchmarkRun& run() const override { return run_; }
  Downloads download() override { return download_artifacts(api_, run_.id, artifact_prefix_); }

  std::vector<std::uint64_t> pull_requests_of(const std::vector<Run>& reports) override {
    if (reports.empty() && !run_.queued) return pull_requests_at_head(api_, run_);
    return {claimed_pull_request(reports, run_)};
  }

  Target target(std::uint64_t number) override {
    if (!run_.queued) return target_of(pull_ = current_pull_request(api_, number, run_));
    Target entry{0, run_.head_sha, run_.queued->base_branch};
    const auto pull = read_pull_request(api_, run_.queued->pull_request);
    const auto earlier = pull ? statuses(target_of(*pull)) : std::nullopt;
    if (earlier && !earlier->empty() && earlier->front().status.description.starts_with(kAccepted))
      entry.acceptance = earlier->front().status.description;
    return entry;
  }

  Revisions verify(const std::vector<Run>& reports, const Target& /*target*/) override {
    GitHubCommits commits(api_, pull_);
    return run_.queued ? verify_queued(reports, run_.head_sha, run_.queued->ahead, commits)
                       : benchpair::verify(reports, run_.head_sha, commits);
  }

  Findings check_jobs(const Downloads& downloads, const Revisions& revisions) override {
    return github::check_jobs(api_, run_, revisions, downloads.names, artifact_prefix_);
  }

  std::optional<std::vector<PostedStatus>> statuses(const Target& target) override {
    const std::string path = fmt::format("commits/{}/statuses", target.head_sha);
    if (api_.send("GET", path + "?per_page=1").status == kNotFound) return std::nullopt;
    std::vector<PostedStatus> found;
    api_.list(path, "", [&](const json::Node& status) {
      if (lowercase(status["context"].text()) == lowercase(target.context()))
        found.push_back({{status["state"].text(), status["description"].text_or_empty()},
                         status["target_url"].text_or_empty()});
    });
    return found;
  }

  std::string workflow_of(std::uint64_t run_id) override {
    if (!workflows_.contains(run_id)) {
      const auto found = api_.find(fmt::format("actions/runs/{}", run_id));
      workflows_[run_id] = found ? std::to_string(found->root()["workflow_id"].whole()) : "";
    }
    return workflows_[run_id];
  }

 private:
  Api api_;
  WorkflowRun run_;
  std::string artifact_prefix_;
  /// As it was last read.
  PullRequest pull_;
  std::map<std::uint64_t, std::string> workflows_;
};

}  // namespace

std::unique_ptr<Forge> make_forge(const std::string& workflow_file,
                                  const std::string& artifact_prefix) {
  return std::make_unique<GitHub>(workflow_file, artifact_prefix);
}

void accept(std::uint64_t number, const std::string& head, bool dry_run) {
  constexpr std::size_t kLongestLogin = 60;
  if (!is_object_name(head))
    throw InputError("--head: expected a full commit hash, found {}", quote(head));
  // Only someone who may write to the repository can dispatch a workflow.
  if (environment_value("GITHUB_EVENT_NAME", "workflow_dispatch") != "workflow_dispatch")
    throw InputError("refused: --accept works in a workflow_dispatch run alone");
  const std::string actor =
      one_line(environment_value("GITHUB_TRIGGERING_ACTOR", required_variable("GITHUB_ACTOR")),
               kLongestLogin);
  Api api = github_api();
  const auto pull = read_pull_request(api, number);
  if (!pull || !pull->is_open)
    throw InputError("refused: there is no open pull request {}", number);
  if (pull->head_sha != head)
    throw InputError("refused: the head of pull request {} is now {}, not {}", number,
                     pull->head_sha, head);
  const auto run_id = parse_unsigned(environment_value("GITHUB_RUN_ID"));
  if (!dry_run)
    Forge::post_status(api, target_of(*pull),
                       {status_of(judge({}, {.is_accepted = true}), std::string(kAccepted) + actor),
                        run_id ? run_url(*run_id) : ""});
  log::info(fmt::format("{} the slowdown of {} in the name of {}",
                        dry_run ? "would accept" : "accepted", head, actor));
}

}  // namespace benchpair::github
