#include "publisher/publish_command.hpp"

#include "common/artifact/serialize.hpp"
#include "common/support/inert.hpp"
#include "publisher/comment.hpp"
#include "publisher/git_commits.hpp"
#include "publisher/github/publish.hpp"

namespace benchpair {
namespace {

std::optional<Suite> policy_of(const cli::Arguments& arguments) {
  return arguments.has("policy") ? std::optional(read_suite(arguments.required("policy")))
                                 : std::nullopt;
}

void publish_from_repository(const cli::Arguments& arguments) {
  constexpr std::size_t kMostFiles = 64;
  arguments.forbid({"workflow", "accept", "status", "artifact-prefix", "author", "inconclusive"},
                   "is for GitHub, and cannot be combined with --repo");
  const Strings& files = arguments.operands();
  if (files.empty() || files.size() > kMostFiles)
    throw InputError("name 1 to {} artifacts to publish; see bench-publish --help", kMostFiles);
  const auto policy = policy_of(arguments);
  GitCommits commits(arguments.required("repo"), arguments.required("base-branch"));
  const std::string head = commits.resolve("--head", arguments.required("head"));
  std::vector<Run> runs;
  for (const auto& file : files) runs.push_back({file, read_artifact(read_file(file), file)});
  const Revisions revisions = verify(runs, head, commits);
  write_result(arguments.has("dry-run") ? "" : arguments.text("output"),
               comment_body(judge(std::move(runs), policy), revisions, ""));
}

int publish(const cli::Arguments& arguments) {
  if (arguments.has("repo")) {
    publish_from_repository(arguments);
    return kExitPass;
  }
  if (!arguments.operands().empty())
    throw InputError(
        "artifact files need --repo, --head and --base-branch; see bench-publish --help");
  arguments.forbid({"base-branch", "output"}, "needs --repo");
  if (const auto number = arguments.whole("accept")) {
    github::accept(*number, lowercase(trim(arguments.required("head"))), arguments.has("dry-run"));
  } else if (arguments.has("workflow")) {
    arguments.forbid({"head"}, "needs --repo or --accept");
    github::publish({.workflow_file = arguments.required("workflow"),
                     .artifact_prefix = arguments.text("artifact-prefix", "bench-"),
                     .app_author = arguments.text("author", "github-actions[bot]"),
                     .policy = policy_of(arguments),
                     .sets_status = arguments.has("status"),
                     .noise_passes = arguments.choice("inconclusive", "pass|fail") == "pass",
                     .dry_run = arguments.has("dry-run")});
  } else {
    throw InputError("give --repo, --workflow or --accept; see bench-publish --help");
  }
  return kExitPass;
}

}  // namespace

cli::Command publish_command() {
  return {"bench-publish",
          "Check where benchmark artifacts came from, recompute them, and write the pull request's "
          "comment.",
          {"ARTIFACT... --repo DIR --head SHA --base-branch REF [--output FILE] [--policy FILE]",
           "--workflow FILE [--policy FILE] [--status] [--dry-run]", "--accept PR --head SHA"},
          {{"repo", "DIR", "Check against this trusted repository, without a network"},
           {"head", "SHA", "The pull request's head"},
           {"base-branch", "REF", "The branch that it goes into"},
           {"output", "FILE", "Write the comment here, not to standard output"},
           {"policy", "FILE",
            "A trusted suite, whose decisions and scenarios replace the pull request's"},
           {"workflow", "FILE", "In a workflow_run job: the benchmark workflow's file name"},
           {"artifact-prefix", "TEXT", "Of the artifacts to download (default: bench-)"},
           {"author", "LOGIN", "Who comments under an app's token (default: github-actions[bot])"},
           {"status", "", "Also set a commit status on the head"},
           {"inconclusive", "pass|fail",
            "The status of a result that noise alone left open (default: pass)"},
           {"accept", "PR", "Accept the slowdown of this pull request's --head"},
           {"dry-run", "", "Print the comment, and write nothing"}}};
}

int publisher_main(const Strings& words) {
  return cli::dispatch(publish_command(), words, publish);
}

}  // namespace benchpair
