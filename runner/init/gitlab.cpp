#include <regex>

#include "common/suite/words.hpp"
#include "common/support/error.hpp"
#include "common/support/inert.hpp"
#include "runner/init/pipelines.hpp"
#include "runner/init/templates.hpp"

namespace benchpair::init {

namespace {

/// Jobs without rules run only in a branch's pipeline, and a merge request's would then decide the
/// merge without them. So a pipeline that is all ours has those that come later run in both.
constexpr const char* kWorkflow = R"yaml(
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS
      when: never
    - when: always
)yaml";

constexpr const char* kLastStage =
    R"yaml(  # Every pipeline has this stage, and GitLab starts none for its jobs alone. So these only join the
  # pipelines that the project has anyway, and its own jobs keep deciding a merge.
  stage: .post
)yaml";

Variables release_of(const cli::Arguments& arguments) {
  if (!arguments.has("release") && !arguments.has("sha256"))
    return {{"release", "REPLACE_WITH_URL"}, {"sha256", "REPLACE_WITH_CHECKSUM"}};
  const std::string address = arguments.required("release");
  const std::string checksum = lowercase(trim(arguments.required("sha256")));
  if (!std::regex_match(address, std::regex(R"(https?://[-\w.~:/?#@!&*+,;=%]+)")))
    throw InputError("--release: expected the address of a tarball, found {}", quote(address));
  if (!std::regex_match(checksum, std::regex("[0-9a-f]{64}")))
    throw InputError("--sha256: expected 64 hexadecimal digits, found {}", quote(checksum));
  return {{"release", address}, {"sha256", checksum}};
}

}  // namespace

Pipeline pipeline_for_gitlab(const cli::Arguments& arguments, const Proposal& proposal) {
  arguments.forbid({"action", "shards"}, "is for GitHub");
  const bool has_pipeline =
      fs::exists(".gitlab-ci.yml") && !contains(read_file(".gitlab-ci.yml"), ".benchpair:");
  Strings script = proposal.set_up;
  if (proposal.has_submodules) script.emplace_back("git submodule update --init --recursive");
  Variables values{
      {"image", proposal.image},
      {"workflow", has_pipeline ? "" : kWorkflow},
      {"stage", has_pipeline ? kLastStage : ""},
      {"variables", proposal.has_submodules ? "    GIT_SUBMODULE_STRATEGY: recursive\n" : ""},
      {"script", ""}};
  values.merge(release_of(arguments));
  for (const auto& line : script) values["script"] += "    - " + line + '\n';

  const std::string file = has_pipeline ? ".gitlab/benchpair.yml" : ".gitlab-ci.yml";
  Pipeline pipeline{{{file, fill(embedded::gitlab_pipeline(), values)}}};
  pipeline.steps.emplace_back(has_pipeline
                                  ? "Add `include: .gitlab/benchpair.yml` to .gitlab-ci.yml."
                                  : "If the project's tests come from Auto DevOps, include its "
                                    "template in .gitlab-ci.yml, which replaces it.");
  if (!arguments.has("release"))
    pipeline.steps.push_back(
        fmt::format("In {}, put in the address and the checksum of a release's tarball (--release "
                    "and --sha256 do that).",
                    file));
  pipeline.steps.emplace_back(
      "Set GITLAB_TOKEN as the top of that file says, and commit to the default branch.");
  pipeline.steps.emplace_back(
      "To block regressions, turn on 'Pipelines must succeed' for merge requests.");
  return pipeline;
}

}  // namespace benchpair::init
