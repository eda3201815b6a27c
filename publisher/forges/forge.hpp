#pragma once

// What the publisher needs of a forge. A new one is one file here, and a row in
// publish_command.cpp.

#include <memory>

#include "publisher/forges/api.hpp"
#include "publisher/status.hpp"
#include "publisher/verify.hpp"

namespace benchpair {

/// Nothing is wrong, and there is nothing to publish.
class Skip : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The untrusted job whose result is to be published, as the forge describes it.
struct BenchmarkRun {
  std::string head_sha;
  /// Tells its results from those of another benchmark workflow; and its name, for people.
  std::string workflow;
  std::string workflow_name;
  /// They order one workflow's runs, where the forge has them.
  std::uint64_t id = 0;
  std::uint64_t number = 0;
  std::uint64_t attempt = 0;
  std::string url;
  bool succeeded = true;
  /// It was ended, by its time limit or by hand, and no other run takes its place.
  bool was_cut_off = false;
};

struct Downloads {
  /// Validated, and in the order of their names.
  std::vector<Run> runs;
  Strings expired;
  /// Of the CI artifacts, where the forge keeps those.
  Strings names;
};

/// What gets the comment and the status.
struct Target {
  /// Of the pull request. Zero for an entry of a merge queue, which has no comments.
  std::uint64_t number = 0;
  std::string head_sha;
  std::string base_branch;
  /// For an entry of a merge queue: the words with which its pull request's slowdown was accepted.
  std::string acceptance;

  /// One commit can be the head of pull requests into several branches.
  [[nodiscard]] std::string context() const { return "benchpair/" + base_branch; }
};

struct PostedStatus {
  CommitStatus status;
  std::string url;
};

/// Where the forge keeps a pull request's comments, from the repository's path.
struct CommentRoutes {
  std::string list;
  /// A comment's id follows it.
  std::string edit;
  std::string edit_method = "PATCH";
  /// The member of a comment that is its author, and that of a user that is the name.
  std::string author = "user";
  std::string name = "login";
};

/// Each call throws Skip, InputError for a refusal, or RunError.
class Forge {
 public:
  Forge() = default;
  Forge(const Forge&) = delete;
  Forge& operator=(const Forge&) = delete;
  virtual ~Forge() = default;

  [[nodiscard]] virtual Api& api() = 0;
  [[nodiscard]] virtual const BenchmarkRun& run() const = 0;
  [[nodiscard]] virtual Downloads download() = 0;
  /// The pull request that the reports claim, once they all name this run. Without any, those that
  /// are open at the run's head.
  [[nodiscard]] virtual std::vector<std::uint64_t> pull_requests_of(
      const std::vector<Run>& reports) = 0;
  /// Asks again whether it is the run's own, open, and still at the run's head.
  [[nodiscard]] virtual Target target(std::uint64_t number) = 0;
  [[nodiscard]] virtual Revisions verify(const std::vector<Run>& reports, const Target& target) = 0;

  /// Whether the pull request has dropped a job. Where the publishing job names the files that it
  /// expects, it cannot.
  [[nodiscard]] virtual Findings check_jobs(const Downloads& /*downloads*/,
                                            const Revisions& /*revisions*/) {
    return {};
  }

  [[nodiscard]] virtual CommentRoutes comment_routes(std::uint64_t number) const {
    return {fmt::format("issues/{}/comments", number), "issues/comments/"};
  }
  /// Of a comment's author, where the token may not ask for its own name.
  [[nodiscard]] virtual bool may_be_us(const std::string& /*login*/) { return false; }
  virtual void set_status(const Target& target, const PostedStatus& posted) {
    post_status(api(), target, posted);
  }
  /// All that were ever set in the target's context, the newest first; nothing if it cannot tell.
  [[nodiscard]] virtual std::optional<std::vector<PostedStatus>> statuses(
      const Target& /*target*/) {
    return std::nullopt;
  }
  /// The workflow of a run; empty if that is not known.
  [[nodiscard]] virtual std::string workflow_of(std::uint64_t /*run_id*/) { return ""; }

  /// As GitHub and Gitea take it.
  static void post_status(Api& api, const Target& target, const PostedStatus& posted);
};

/// The id in the last link to a workflow run that the text has; zero without one.
[[nodiscard]] std::uint64_t linked_run(std::string_view text);

/// How the description of an accepted slowdown begins.
inline constexpr std::string_view kAccepted = "Slowdown accepted by ";

}  // namespace benchpair
