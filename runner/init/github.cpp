#include <algorithm>
#include <cmath>

#include "common/git/git.hpp"
#include "common/suite/words.hpp"
#include "common/support/inert.hpp"
#include "runner/frameworks/framework.hpp"
#include "runner/init/pipelines.hpp"
#include "runner/init/templates.hpp"

namespace benchpair::init {
namespace {

/// No account can have this name, so nobody can put an action there.
constexpr const char* kNoAction = "REPLACE_WITH_OWNER/benchpair@main";

/// The checkout gets the head's files alone, and keeps no credentials.
constexpr const char* kLargeFileSteps = R"yaml(          lfs: true
      - name: Fetch the base's LFS files
        env:
          TOKEN: ${{ github.token }}
          BASELINE: ${{ github.event.merge_group.base_sha || 'HEAD^1' }}
        run: |
          header="Authorization: Basic $(printf 'x-access-token:%s' "$TOKEN" | base64 --wrap=0)"
          git -c "http.$GITHUB_SERVER_URL/.extraheader=$header" lfs fetch origin "$(git rev-parse "$BASELINE")"
)yaml";

std::string action_of(const cli::Arguments& arguments) {
  std::string action = arguments.text("action", kNoAction);
  const Strings parts = split(action, "@");
  const bool is_plain =
      action.find_first_not_of(
          "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./@") ==
      std::string::npos;
  if (!is_plain || parts.size() != 2 || split(parts[0], "/").size() < 2)
    throw InputError("--action: expected OWNER/REPO@REF, found {}", quote(action));
  return action;
}

Variables workflow_values(const cli::Arguments& arguments, const Proposal& proposal) {
  constexpr std::uint64_t kMostShards = 64;
  Variables values{
      {"action", action_of(arguments)},
      {"steps", proposal.steps},
      // A merge queue may add several commits, and the base may want another commit of a submodule.
      {"depth",
       proposal.has_submodules ? "0" : "${{ github.event_name == 'merge_group' && '0' || '2' }}"},
      {"checkout", std::string(proposal.has_submodules ? "          submodules: recursive\n" : "") +
                       (proposal.has_large_files ? kLargeFileSteps : "")},
      {"strategy", ""},
      {"environment", ""},
      {"shard", ""},
      {"suffix", "results"}};
  const std::uint64_t shards = arguments.whole("shards").value_or(1);
  if (shards < 1 || shards > kMostShards)
    throw InputError("--shards: expected 1 to {}, found {}", kMostShards, shards);
  if (shards == 1) return values;
  Strings indexes;
  while (indexes.size() < shards) indexes.push_back(std::to_string(indexes.size() + 1));
  values["strategy"] =
      fmt::format("    strategy:\n      fail-fast: false\n      matrix:\n        shard: [{}]\n",
                  join(indexes, ", "));
  values["environment"] = "          SHARD: ${{ matrix.shard }}\n";
  values["shard"] = fmt::format(" --shard \"$SHARD/{}\"", shards);
  values["suffix"] = "shard-${{ matrix.shard }}";
  return values;
}

/// So that a change which reaches every benchmark fits in the longest default budget.
std::size_t shards_for(const Proposal& proposal) {
  constexpr double kMostSuggested = 16;
  double jobs = 0;
  for (const auto& scenario : proposal.scenarios)
    jobs += static_cast<double>(scenario.benchmarks) *
            frameworks::framework_for(scenario.measure).manner.seconds_for_each() /
            kLongestBudgetSeconds;
  return static_cast<std::size_t>(std::min(std::ceil(jobs), kMostSuggested));
}

/// The publisher is started by a workflow's name, and then checks its file.
bool is_usual_name_taken() {
  std::error_code absent;
  return std::ranges::any_of(
      fs::directory_iterator(".github/workflows", absent), [](const fs::path& file) {
        const std::string text = '\n' + replace_all(text_if_any(file), "\r", "");
        return !contains(text, "bench-run ") && !contains(text, "bench-publish ") &&
               (file.filename() == "benchmark.yml" || file.filename() == "benchmark-publish.yml" ||
                contains(text, "\nname: Benchmark\n"));
      });
}

}  // namespace

Pipeline pipeline_for_github(const cli::Arguments& arguments, const Proposal& proposal) {
  arguments.forbid({"release", "sha256"}, "is for GitLab");
  Variables values = workflow_values(arguments, proposal);
  values["title"] = is_usual_name_taken() ? "Benchpair" : "Benchmark";
  const std::string name = values["file"] = lowercase(values["title"]);
  const fs::path folder = ".github/workflows";
  Pipeline pipeline{
      {{folder / (name + ".yml"), fill(embedded::benchmark_workflow(), values)},
       {folder / (name + "-publish.yml"), fill(embedded::publish_workflow(), values)}}};
  if (const std::size_t shards = shards_for(proposal); shards > 1 && !arguments.has("shards"))
    pipeline.steps.push_back(
        fmt::format("A change that reaches all benchmarks may not fit in one job's budget. For {0} "
                    "jobs, delete the workflows and run: bench-run init --shards {0}",
                    shards));
  if (!arguments.has("action"))
    pipeline.steps.push_back(fmt::format(
        "In both workflows, replace {} with your copy of benchpair (--action does that).",
        kNoAction));
  if (arguments.has("action") && !is_object_name(split(values["action"], "@").back()))
    pipeline.steps.emplace_back(
        "If your repository requires pinned actions, put benchpair's full commit hash after its "
        "@.");
  pipeline.steps.emplace_back(
      "Commit the three files to the default branch. From then on, a pull request that changes "
      "something gets a comment.");
  pipeline.steps.emplace_back(
      "To block regressions, require the status 'benchpair/BRANCH' in that branch's rules.");
  return pipeline;
}

}  // namespace benchpair::init
