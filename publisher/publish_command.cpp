#include "publisher/publish_command.hpp"

#include "common/support/log.hpp"
#include "publisher/comment.hpp"
#include "publisher/forges/file_forge.hpp"
#include "publisher/git_commits.hpp"
#include "publisher/github/github.hpp"
#include "publisher/publication.hpp"

namespace benchpair {
namespace {

constexpr const char* kForges = "github|gitea|forgejo|gitlab";
constexpr const char* kCommentings = "always|on-change|never";

std::optional<Suite> policy_of(const cli::Arguments& arguments) {
  return arguments.has("policy") ? std::optional(read_suite(arguments.required("policy")))
                                 : std::nullopt;
}

void publish_from_repository(const cli::Arguments& arguments) {
  arguments.forbid({"forge", "workflow", "accept", "status", "fail-with-status", "comment",
                    "artifact-prefix", "author", "inconclusive"},
                   "is for a forge, and cannot be combined with --repo");
  if (arguments.operands().empty())
    throw InputError("name the artifacts to publish; see bench-publish --help");
  const auto policy = policy_of(arguments);
  GitCommits commits(arguments.required("repo"), arguments.required("base-branch"));
  const std::string head = commits.resolve("--head", arguments.required("head"));
  std::vector<Run> runs = read_runs(arguments.operands());
  const Revisions revisions = verify(runs, head, commits);
  const Dossier dossier = compile_dossier(std::move(runs), revisions, policy);
  write_result(arguments.has("dry-run") ? "" : arguments.text("output"),
               comment_body(dossier, judge(dossier.whole()), revisions, {}));
}

std::unique_ptr<Forge> forge_of(const cli::Arguments& arguments, const std::string& name) {
  if (name == "github") {
    if (!arguments.has("workflow"))
      throw InputError("give --repo, --forge, --workflow or --accept; see bench-publish --help");
    arguments.forbid({"head"}, "needs --repo, --forge or --accept");
    return github::make_forge(arguments.required("workflow"),
                              arguments.text("artifact-prefix", "bench-"));
  }
  arguments.forbid({"accept", "artifact-prefix"}, "is for GitHub");
  if (arguments.operands().empty())
    throw InputError("name the artifacts to publish; see bench-publish --help");
  const std::map<std::string, std::unique_ptr<Forge> (*)(Delivery)> makers{
      {"gitea", make_gitea}, {"forgejo", make_gitea}, {"gitlab", make_gitlab}};
  return makers.at(name)({arguments.operands(), lowercase(trim(arguments.required("head"))),
                          arguments.text("workflow")});
}

int publish_as_asked(const cli::Arguments& arguments) {
  if (arguments.has("repo")) {
    publish_from_repository(arguments);
    return kExitPass;
  }
  const std::string forge = arguments.choice("forge", kForges);
  if (forge == "github" && !arguments.operands().empty())
    throw InputError(
        "artifact files need --forge and --head, or --repo, --head and --base-branch; see "
        "bench-publish --help");
  arguments.forbid({"base-branch", "output"}, "needs --repo");
  if (const auto number = arguments.whole("accept"); number && forge == "github") {
    github::accept(*number, lowercase(trim(arguments.required("head"))), arguments.has("dry-run"));
    return kExitPass;
  }
  const Publishing options{
      .app_author = arguments.text("author", "github-actions[bot]"),
      .policy = policy_of(arguments),
      .commenting = from_name<Commenting>(arguments.choice("comment", kCommentings))
                        .value_or(Commenting::kAlways),
      .sets_status = arguments.has("status"),
      .noise_passes = arguments.choice("inconclusive", "pass|fail") == "pass",
      .dry_run = arguments.has("dry-run")};
  try {
    if (!publish(*forge_of(arguments, forge), options) && arguments.has("fail-with-status"))
      return kExitRegression;
  } catch (const Skip& skip) {
    log::info(fmt::format("skipped: {}", skip.what()));
  }
  return kExitPass;
}

}  // namespace

cli::Command publish_command() {
  return {
      "bench-publish",
      "Check where benchmark artifacts came from, recompute them, and write the pull request's "
      "comment.",
      {"ARTIFACT... --repo DIR --head SHA --base-branch REF [--output FILE] [--policy FILE]",
       "--workflow FILE [--policy FILE] [--status] [--dry-run]",
       "ARTIFACT... --forge gitea|forgejo|gitlab --head SHA [--policy FILE] [--status]",
       "--accept PR --head SHA"},
      {{"repo", "DIR", "Check against this trusted repository, without a network"},
       {"head", "SHA", "The pull request's head"},
       {"base-branch", "REF", "The branch that it goes into"},
       {"output", "FILE", "Write the comment here, not to standard output"},
       {"policy", "FILE",
        "A trusted suite, whose decisions and scenarios replace the pull request's"},
       {"forge", kForges, "Where the pull request is (default: github)"},
       {"workflow", "FILE",
        "The benchmark workflow's file name; on another forge, any name that tells two jobs apart"},
       {"comment", kCommentings,
        "With on-change, a quiet pull request gets no new comment (default: always)"},
       {"artifact-prefix", "TEXT", "Of the artifacts to download (default: bench-)"},
       {"author", "LOGIN", "Who comments under an app's token (default: github-actions[bot])"},
       {"status", "", "Also set a commit status on the head"},
       {"fail-with-status", "", "Exit 1 unless the status is a success"},
       {"inconclusive", "pass|fail",
        "The status of a result that noise alone left open (default: pass)"},
       {"accept", "PR", "Accept the slowdown of this pull request's --head"},
       {"dry-run", "", "Print the comment, and write nothing"}}};
}

int publisher_main(const Strings& words) {
  return cli::dispatch(publish_command(), words, publish_as_asked);
}

}  // namespace benchpair
