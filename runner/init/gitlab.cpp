#include "common/suite/words.hpp"
#include "runner/init/pipelines.hpp"
#include "runner/init/templates.hpp"

namespace benchpair::init {

Pipeline pipeline_for_gitlab(const cli::Arguments& arguments, const Proposal& proposal) {
  arguments.forbid({"action", "shards"}, "is for GitHub");
  Strings script = proposal.set_up;
  if (proposal.has_submodules) script.emplace_back("git submodule update --init --recursive");
  Variables values{
      {"image", proposal.image},
      {"variables", proposal.has_submodules ? "    GIT_SUBMODULE_STRATEGY: recursive\n" : ""},
      {"script", ""}};
  for (const auto& line : script) values["script"] += "    - " + line + '\n';
  const bool has_pipeline =
      fs::exists(".gitlab-ci.yml") && !contains(read_file(".gitlab-ci.yml"), ".benchpair:");
  Pipeline pipeline{{{has_pipeline ? ".gitlab/benchpair.yml" : ".gitlab-ci.yml",
                      fill(embedded::gitlab_pipeline(), values)}}};
  if (has_pipeline)
    pipeline.steps.emplace_back("Add `include: .gitlab/benchpair.yml` to .gitlab-ci.yml.");
  pipeline.steps.emplace_back(
      "Set the CI/CD variables that the top of the pipeline names, and commit to the default "
      "branch.");
  pipeline.steps.emplace_back(
      "To block regressions, turn on 'Pipelines must succeed' for merge requests.");
  return pipeline;
}

}  // namespace benchpair::init
