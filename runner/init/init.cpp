#include "runner/init/init.hpp"

#include <algorithm>

#include "common/suite/words.hpp"
#include "common/support/inert.hpp"
#include "runner/init/project.hpp"
#include "runner/init/templates.hpp"

namespace benchpair {
namespace {

/// No account can have this name, so nobody can put an action there.
constexpr const char* kNoAction = "REPLACE_WITH_OWNER/benchpair@main";

/// The checkout gets the head's files alone, and keeps no credentials.
constexpr const char* kLargeFileSteps = R"yaml(          lfs: true
      - name: Fetch the base's LFS files
        env:
          TOKEN: ${{ github.token }}
        run: |
          header="Authorization: Basic $(printf 'x-access-token:%s' "$TOKEN" | base64 --wrap=0)"
          git -c "http.$GITHUB_SERVER_URL/.extraheader=$header" lfs fetch origin "$(git rev-parse "${BASELINE:-HEAD^1}")"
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
  values["environment"] = "        env:\n          SHARD: ${{ matrix.shard }}\n";
  values["shard"] = fmt::format(" --shard \"$SHARD/{}\"", shards);
  values["suffix"] = "shard-${{ matrix.shard }}";
  return values;
}

std::string write_new(const fs::path& path, std::string_view text) {
  if (fs::exists(fs::symlink_status(path)))
    return fmt::format("kept  {} (it exists already)\n", path.string());
  write_file(path, text);
  return fmt::format("wrote {}\n", path.string());
}

/// What was written for one forge, and what the user has left to do.
struct SetUp {
  std::string written;
  Strings steps;
};

/// So that a change which reaches every benchmark fits in the longest default budget.
std::size_t shards_for(const Proposal& proposal) {
  constexpr std::size_t kMostSuggested = 16;
  const bool has_jit =
      std::ranges::any_of(proposal.scenarios, [](const Proposal::Scenario& scenario) {
        return scenario.measure == "jmh" || scenario.measure == "vitest";
      });
  const std::size_t in_one_job = has_jit ? 20 : 200;
  return std::min((proposal.benchmarks + in_one_job - 1) / in_one_job, kMostSuggested);
}

SetUp set_up_github(const cli::Arguments& arguments, const Proposal& proposal) {
  const Variables values = workflow_values(arguments, proposal);
  SetUp set_up{
      write_new(".github/workflows/benchmark.yml", fill(embedded::benchmark_workflow(), values))};
  set_up.written += write_new(".github/workflows/benchmark-publish.yml",
                              fill(embedded::publish_workflow(), values));
  if (const std::size_t shards = shards_for(proposal); shards > 1 && !arguments.has("shards"))
    set_up.steps.push_back(
        fmt::format("A change that reaches all {} benchmarks may not fit in one job's budget. For "
                    "{} jobs, delete the "
                    "workflows and run: bench-run init --shards {}",
                    proposal.benchmarks, shards, shards));
  if (!arguments.has("action"))
    set_up.steps.push_back(fmt::format(
        "In both workflows, replace {} with your copy of benchpair (--action does that).",
        kNoAction));
  set_up.steps.emplace_back(
      "Commit the three files to the default branch. From then on, a pull request that changes "
      "something gets a comment.");
  set_up.steps.emplace_back(
      "To block regressions, require the status 'benchpair/BRANCH' in that branch's rules.");
  return set_up;
}

SetUp set_up_gitlab(const cli::Arguments& arguments, const Proposal& proposal) {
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
  SetUp set_up{write_new(has_pipeline ? ".gitlab/benchpair.yml" : ".gitlab-ci.yml",
                         fill(embedded::gitlab_pipeline(), values))};
  if (has_pipeline)
    set_up.steps.emplace_back("Add `include: .gitlab/benchpair.yml` to .gitlab-ci.yml.");
  set_up.steps.emplace_back(
      "Set the CI/CD variables that the top of the pipeline names, and commit to the default "
      "branch.");
  set_up.steps.emplace_back(
      "To block regressions, turn on 'Pipelines must succeed' for merge requests.");
  return set_up;
}

}  // namespace

cli::Command init_command() {
  return {"bench-run init",
          "Write bench.toml and the CI's files for the project in this folder.",
          {"[OPTION...]"},
          {{"forge", "github|gitlab", "Whose CI it is (default: github)"},
           {"action", "OWNER/REPO@REF",
            "Where your copy of benchpair is hosted; a commit hash is the safest REF"},
           {"shards", "N", "Split the suite over this many CI jobs"}}};
}

int init(const cli::Arguments& arguments) {
  if (!arguments.operands().empty())
    throw InputError("init works on the current folder, and takes no {}",
                     quote(arguments.operands().front()));
  const Proposal proposal = propose_suite(fs::current_path());
  const auto set_up_forge =
      arguments.choice("forge", "github|gitlab") == "github" ? set_up_github : set_up_gitlab;
  const SetUp set_up = set_up_forge(arguments, proposal);
  std::string text = proposal.kinds.empty()
                         ? "No known kind of project here.\n"
                         : fmt::format("Recognised: {}.\n", join(proposal.kinds, ", "));
  const bool has_guessed = proposal.scenarios.front().measure.empty() && !fs::exists("bench.toml");
  text += write_new("bench.toml", suite_text(proposal)) + set_up.written;

  Strings steps{
      has_guessed ? "In bench.toml, replace the guessed command with one that exercises your code."
                  : "Read bench.toml.",
      "Try it: bench-run --baseline HEAD"};
  steps.insert(steps.end(), set_up.steps.begin(), set_up.steps.end());
  text += "\nNext:\n";
  for (std::size_t i = 0; i < steps.size(); ++i) text += fmt::format("  {}. {}\n", i + 1, steps[i]);
  write_result({}, text);
  return kExitPass;
}

}  // namespace benchpair
