#include "publisher/github/publish.hpp"

#include "common/support/environment.hpp"
#include "common/support/inert.hpp"
#include "common/support/log.hpp"
#include "publisher/comment.hpp"
#include "publisher/github/artifacts.hpp"
#include "publisher/github/thread.hpp"
#include "publisher/github/workflow_run.hpp"

namespace benchpair::github {
namespace {

constexpr const char* kOvertaken = "the comment already holds a newer run";

class Publication {
 public:
  explicit Publication(const Options& options)
      : options_(options),
        run_(read_workflow_run(api_, options.workflow_file)),
        marker_{run_.number, run_.attempt, run_.head_sha},
        url_(run_url(run_.id)) {}

  void run() {
    Downloads downloads = download_artifacts(api_, run_.id, options_.artifact_prefix);
    if (!downloads.runs.empty()) {
      publish_result(std::move(downloads));
      return;
    }
    const auto numbers = pull_requests_at_head(api_, run_);
    if (numbers.empty())
      throw Skip("the run has no usable artifact, and no open pull request is at its head");
    for (const std::uint64_t number : numbers)
      publish_no_result(number, !downloads.expired.empty());
  }

 private:
  void publish_result(Downloads downloads) {
    const std::uint64_t number = claimed_pull_request(downloads.runs, run_);
    GitHubCommits commits(api_, current_pull_request(api_, number, run_));
    const Revisions revisions = verify(downloads.runs, run_.head_sha, commits);
    Judgement judgement = judge(std::move(downloads.runs), options_.policy);
    for (const auto& name : downloads.expired)
      judgement.whole.lack({"an artifact has expired:", name});
    // A matrix job that died left nothing. Other settings than the policy's can explain a failed
    // run too.
    if (options_.sets_status && !run_.succeeded && judgement.whole.verdict <= Verdict::kPass &&
        judgement.differences.empty()) {
      judgement.whole.lack(
          {"the run failed, and no artifact says why, so a job's result may be missing"});
    }
    Thread thread(api_, number, options_.app_author);
    if (!downloads.expired.empty() && is_for_this_head(thread))
      throw Skip("an artifact has expired, and the comment is for this head already");
    deliver(thread, number, comment_body(judgement, revisions, url_),
            status_of(judgement.whole, revisions, options_.noise_passes));
  }

  void publish_no_result(std::uint64_t number, bool has_expired) {
    Thread thread(api_, number, options_.app_author);
    if (has_expired && is_for_this_head(thread))
      throw Skip("the artifacts have expired, and the comment is for this head already");
    if (!thread.marker() && !options_.sets_status)
      throw Skip("the run has no usable artifact, and there is no comment to take back");
    deliver(thread, number, thread.marker() ? no_result_body(run_.head_sha, url_) : "",
            {"error", "The benchmark left no result for this head"});
  }

  [[nodiscard]] bool is_for_this_head(const Thread& thread) const {
    return thread.marker().value_or(Marker{}).head == run_.head_sha;
  }

  /// An empty body sets the status alone.
  void deliver(Thread& thread, std::uint64_t number, const std::string& body,
               const CommitStatus& status) {
    if (thread.marker().value_or(Marker{}).is_newer_than(marker_)) throw Skip(kOvertaken);
    const PullRequest pull = current_pull_request(api_, number, run_);
    if (options_.dry_run) {
      write_result({}, body.empty() ? "" : marker_.text() + body);
    } else {
      if (!body.empty() && !thread.write(marker_, body)) throw Skip(kOvertaken);
      if (options_.sets_status) set_status(api_, pull, status, url_);
      if (const std::string summary = environment_value("GITHUB_STEP_SUMMARY"); !summary.empty())
        append_file(summary, body);
    }
    log::info(fmt::format(
        "{} pull request {}{}", options_.dry_run ? "would publish to" : "published to", number,
        options_.sets_status
            ? fmt::format(", with the status {}: {}", status.state, status.description)
            : ""));
  }

  const Options& options_;
  Api api_;
  WorkflowRun run_;
  Marker marker_;
  std::string url_;
};

}  // namespace

void publish(const Options& options) {
  try {
    Publication(options).run();
  } catch (const Skip& skip) {
    log::info(fmt::format("skipped: {}", skip.what()));
  }
}

void accept(std::uint64_t number, const std::string& head, bool dry_run) {
  constexpr std::size_t kLongestLogin = 60;
  if (!process::is_object_name(head))
    throw InputError("--head: expected a full commit hash, found {}", quote(head));
  // Only someone who may write to the repository can dispatch a workflow.
  if (environment_value("GITHUB_EVENT_NAME", "workflow_dispatch") != "workflow_dispatch")
    throw InputError("refused: --accept works in a workflow_dispatch run alone");
  const std::string actor =
      one_line(environment_value("GITHUB_TRIGGERING_ACTOR", required_variable("GITHUB_ACTOR")),
               kLongestLogin);
  Api api;
  const auto pull = read_pull_request(api, number);
  if (!pull || !pull->is_open)
    throw InputError("refused: there is no open pull request {}", number);
  if (pull->head_sha != head)
    throw InputError("refused: the head of pull request {} is now {}, not {}", number,
                     pull->head_sha, head);
  const auto run_id = parse_unsigned(environment_value("GITHUB_RUN_ID"));
  if (!dry_run)
    set_status(api, *pull, {"success", "Slowdown accepted by " + actor},
               run_id ? run_url(*run_id) : "");
  log::info(fmt::format("{} the slowdown of {} in the name of {}",
                        dry_run ? "would accept" : "accepted", head, actor));
}

}  // namespace benchpair::github
