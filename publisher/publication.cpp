#include "publisher/publication.hpp"

#include "common/support/environment.hpp"
#include "common/support/inert.hpp"
#include "common/support/log.hpp"
#include "publisher/comment.hpp"
#include "publisher/shared_status.hpp"

namespace benchpair {
namespace {

constexpr const char* kOvertaken = "the comment already holds a newer run";

/// For one pull request.
class Publication {
 public:
  Publication(Forge& forge, const Publishing& options, std::uint64_t number)
      : forge_(forge), options_(options), run_(forge.run()), number_(number) {}

  /// Whether the status that it has worked out is no success.
  [[nodiscard]] bool objects() const { return objects_; }

  void publish_result(const Downloads& downloads) {
    const Revisions revisions = forge_.verify(downloads.runs, forge_.target(number_));
    Dossier dossier = compile_dossier(downloads.runs, revisions, options_.policy);
    for (const auto& name : downloads.expired) dossier.findings.push_back({Cause::kExpired, name});
    add(dossier.findings, forge_.check_jobs(downloads, revisions));
    if (run_.was_cut_off) dossier.findings.push_back({Cause::kRunCutOff});
    if (has_failed_unexplained(dossier, downloads, revisions))
      dossier.findings.push_back({Cause::kRunFailedUnexplained});

    open_thread();
    if (!downloads.expired.empty() && has_comment_for_this_head())
      throw Skip("an artifact has expired, and the comment is for this head already");
    const Target target = forge_.target(number_);
    const Analysis whole = judged(dossier.whole(), target);
    deliver(target, whole, comment_body(dossier, whole, revisions, {run_.url, run_.workflow_name}),
            options_.commenting == Commenting::kAlways || whole.is_news);
  }

  void publish_no_result(bool has_expired) {
    open_thread();
    if (has_expired && has_comment_for_this_head())
      throw Skip("the artifacts have expired, and the comment is for this head already");
    if (!has_comment() && !options_.sets_status && comment_failure_.empty())
      throw Skip("the run has no usable artifact, and there is no comment to take back");
    const Target target = forge_.target(number_);
    deliver(target, judged({.findings = {{Cause::kNoResult}}}, target),
            no_result_body(run_.head_sha, {run_.url, run_.workflow_name}), false);
  }

 private:
  [[nodiscard]] Analysis judged(Evidence evidence, const Target& target) const {
    return judge(std::move(evidence), {.lets_noise_through = options_.noise_passes,
                                       .is_accepted = !target.acceptance.empty()});
  }

  /// A matrix job that died left nothing. But `bench-run` fails a job too, by the pull request's
  /// own settings.
  [[nodiscard]] bool has_failed_unexplained(const Dossier& dossier, const Downloads& downloads,
                                            const Revisions& revisions) const {
    if (!options_.sets_status || run_.succeeded ||
        judge(dossier.whole()).status != Status::kSuccess)
      return false;
    const bool report_only = std::ranges::all_of(downloads.runs, [](const Run& run) {
      return std::ranges::count(run.artifact.provenance.arguments, "--report-only") > 0;
    });
    const Evidence as_declared = compile_dossier(downloads.runs, revisions, std::nullopt).whole();
    return judge(as_declared, {.report_only = report_only}).exit_code == kExitPass;
  }

  /// Trouble with the comment must not stop the status, so it is only thrown after that.
  template <typename Work>
  void with_comment(Work work) {
    try {
      work();
    } catch (const RunError& error) {
      comment_failure_ = error.what();
    }
  }

  void open_thread() {
    if (number_ != 0 && options_.commenting != Commenting::kNever)
      with_comment([&] { thread_.emplace(forge_, number_, options_.app_author); });
  }

  [[nodiscard]] bool has_comment() const { return thread_ && thread_->marker(); }
  [[nodiscard]] bool has_comment_for_this_head() const {
    return has_comment() && thread_->marker().value_or(Marker{}).head == run_.head_sha;
  }

  [[nodiscard]] Standing standing(const Target& target) const {
    return read_standing(forge_, target, thread_ ? thread_->others() : std::vector<Marker>());
  }

  /// Returns what it has set.
  [[nodiscard]] CommitStatus set_status(const Target& target, const CommitStatus& own,
                                        const Standing& before) const {
    PostedStatus posted = shared_status(own, run_, before);
    forge_.set_status(target, posted);
    if (!posted.status.is_success()) return posted.status;
    // Another workflow's publisher may have objected between our reading and our writing.
    if (const Standing after = standing(target); after.objection)
      forge_.set_status(target, posted = shared_status(own, run_, after));
    return posted.status;
  }

  /// With `is_news`, it is worth a new comment, and not only the update of an old one.
  void deliver(const Target& target, const Analysis& analysis, const std::string& body,
               bool is_news) {
    CommitStatus status = status_of(analysis, target.acceptance);
    const Marker marker{run_.number, run_.attempt, run_.head_sha, run_.workflow, status.state};
    if (has_comment() && thread_->marker().value_or(Marker{}).is_newer_than(marker))
      throw Skip(kOvertaken);
    const Standing before = options_.sets_status ? standing(target) : Standing{};
    if (before.is_overtaken) throw Skip("the status already holds a newer run");
    const bool comments = thread_ && (is_news || has_comment());
    if (options_.dry_run) {
      write_result({}, comments ? marker.first_line() + body : "");
    } else {
      if (const std::string summary = environment_value("GITHUB_STEP_SUMMARY"); !summary.empty())
        append_file(summary, body + marker.last_line());
      with_comment([&] {
        if (comments && !thread_->write(marker, body)) throw Skip(kOvertaken);
      });
      if (options_.sets_status) status = set_status(target, status, before);
    }
    objects_ = !status.is_success();
    tell(comments && comment_failure_.empty(), status);
    if (!comment_failure_.empty()) throw RunError("{}", comment_failure_);
  }

  void tell(bool has_commented, const CommitStatus& status) const {
    log::info(
        fmt::format("{} {}{}{}", options_.dry_run ? "would publish to" : "published to",
                    number_ != 0 ? fmt::format("pull request {}", number_) : "the merge queue",
                    has_commented ? "" : ", with no comment",
                    options_.sets_status
                        ? fmt::format(", with the status {}: {}", status.state, status.description)
                        : ""));
  }

  Forge& forge_;
  const Publishing& options_;
  const BenchmarkRun& run_;
  std::uint64_t number_;
  std::optional<Thread> thread_;
  std::string comment_failure_;
  bool objects_ = false;
};

}  // namespace

bool publish(Forge& forge, const Publishing& options) {
  const Downloads downloads = forge.download();
  const std::vector<std::uint64_t> numbers = forge.pull_requests_of(downloads.runs);
  if (numbers.empty())
    throw Skip(downloads.runs.empty()
                   ? "the run has no usable artifact, and no open pull request is at its head"
                   : "no open pull request is at that head");
  bool is_green = true;
  for (const std::uint64_t number : numbers) {
    Publication publication(forge, options, number);
    if (downloads.runs.empty()) {
      publication.publish_no_result(!downloads.expired.empty());
    } else {
      publication.publish_result(downloads);
    }
    is_green &= !publication.objects();
  }
  return is_green;
}

}  // namespace benchpair
