#include "runner/init/init.hpp"

#include "common/suite/words.hpp"
#include "common/support/inert.hpp"
#include "runner/init/project.hpp"
#include "runner/init/templates.hpp"

namespace benchpair {
namespace {

/// No account can have this name, so nobody can put an action there.
constexpr const char* kNoAction = "REPLACE_WITH_OWNER/benchpair@main";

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
  Variables values{{"action", action_of(arguments)},
                   {"steps", proposal.steps},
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

}  // namespace

cli::Command init_command() {
  return {"bench-run init",
          "Write bench.toml and the two GitHub workflows for the project in this folder.",
          {"[OPTION...]"},
          {{"action", "OWNER/REPO@REF",
            "Where your copy of benchpair is hosted; a commit hash is the safest REF"},
           {"shards", "N", "Split the suite over this many CI jobs"}}};
}

int init(const cli::Arguments& arguments) {
  if (!arguments.operands().empty())
    throw InputError("init works on the current folder, and takes no {}",
                     quote(arguments.operands().front()));
  const Proposal proposal = propose_suite(fs::current_path());
  const Variables values = workflow_values(arguments, proposal);
  std::string text = proposal.kinds.empty()
                         ? "No known kind of project here.\n"
                         : fmt::format("Recognised: {}.\n", join(proposal.kinds, ", "));
  text += write_new("bench.toml", suite_text(proposal));
  text +=
      write_new(".github/workflows/benchmark.yml", fill(embedded::benchmark_workflow(), values));
  text += write_new(".github/workflows/benchmark-publish.yml",
                    fill(embedded::publish_workflow(), values));

  Strings steps{
      proposal.scenarios.front().measure.empty()
          ? "In bench.toml, replace the guessed command with one that exercises your code."
          : "Read bench.toml.",
      "Try it: bench-run --baseline HEAD"};
  if (!arguments.has("action"))
    steps.push_back(fmt::format(
        "In both workflows, replace {} with your copy of benchpair (--action does that).",
        kNoAction));
  steps.emplace_back(
      "Commit the three files to the default branch. Pull requests get their comment from then "
      "on.");
  steps.emplace_back(
      "To block regressions, require the status 'benchpair/BRANCH' in that branch's rules.");
  text += "\nNext:\n";
  for (std::size_t i = 0; i < steps.size(); ++i) text += fmt::format("  {}. {}\n", i + 1, steps[i]);
  write_result({}, text);
  return kExitPass;
}

}  // namespace benchpair
