#include "runner/run_command.hpp"

#include "common/support/inert.hpp"
#include "runner/bisect.hpp"
#include "runner/compare/compare.hpp"
#include "runner/compare/delivery.hpp"
#include "runner/compare/keep.hpp"
#include "runner/compare/request.hpp"
#include "runner/compare/secrets.hpp"
#include "runner/corpus/commands.hpp"
#include "runner/explain/stack_tracer.hpp"
#include "runner/init/init.hpp"
#include "runner/layouts/link_tracer.hpp"
#include "runner/process/affinity.hpp"
#include "runner/process/interrupt.hpp"
#include "runner/profile.hpp"
#include "runner/services/host.hpp"

namespace benchpair {
namespace {

cli::Command measure_command() {
  return {"bench-run",
          "Measure a base and a head in pairs, write the raw artifact, and report whether the head "
          "is slower.",
          {"'BASE COMMAND' 'HEAD COMMAND'... [OPTION...]",
           "[--baseline REV] [--build CMD] 'COMMAND' [OPTION...]",
           "[--suite FILE] [--baseline REV | --base-directory DIR] [OPTION...]",
           "init | bisect | profile | corpus compare|diverge|split|fuzz [--help]"},
          cli::joined({suite_flags(),
                       side_flags(),
                       flags_of_keys(FlagGroup::kMeasuring),
                       {{"output", "FILE", "The artifact (default: under reports/benchmarks/)"},
                        {"keep", "DIR", "Leave both built sides there, and print how to run each"},
                        {"report-only", "", "Exit 0 after a regression or an inconclusive result"},
                        {"verbose", "", "Also show every metric, and how it was measured"},
                        {"shard", "I/N", "Run the I-th of N parts of the suite"},
                        {"bisect", "GOOD..BAD", "The same as bench-run bisect GOOD..BAD"}}})};
}

/// Leaves this shard's scenarios in the suite. It has a slice of each that has benchmarks.
Shard take_shard(const std::string& text, Suite& suite) {
  constexpr std::uint64_t kMostShards = 64;
  const Strings parts = split(text, "/");
  const auto number = [&](std::size_t i) {
    return parts.size() == 2 ? parse_unsigned(parts[i]).value_or(0) : 0;
  };
  const std::uint64_t index = number(0);
  const std::uint64_t count = number(1);
  if (index < 1 || index > count || count > kMostShards)
    throw InputError("--shard: expected I/N with 1 ≤ I ≤ N ≤ {}, found {}", kMostShards,
                     quote(text));
  Shard shard{static_cast<int>(index), static_cast<int>(count), plan_of(suite)};
  std::vector<ScenarioSpec> ours;
  std::size_t dealt = 0;
  for (auto& spec : suite.scenarios) {
    const bool splits = spec.traits().harness == Harness::kFramework &&
                        spec.measure != Measure::kJson &&
                        spec.decision.protocol() == Protocol::kSequential;
    if (splits) spec.slice = {shard.index, shard.count};
    if (splits || dealt++ % count == index - 1) ours.push_back(std::move(spec));
  }
  suite.scenarios = std::move(ours);
  return shard;
}

int measure(const cli::Arguments& arguments) {
  if (arguments.has("bisect")) return bisect(arguments);
  const fs::path keep = arguments.text("keep");
  if (arguments.has("keep")) require_room_to_keep(arguments.required("keep"));
  Request request(arguments, arguments.text("output"));
  const auto shard = arguments.has("shard")
                         ? std::optional(take_shard(arguments.text("shard"), request.suite()))
                         : std::nullopt;
  const fs::path path = artifact_path(arguments);
  const Strings portable = arguments.words_without(
      {"baseline", "base-directory", "output", "keep", "shard", "report-only"});
  const Artifact artifact =
      compare(request.suite(), request.sources(),
              {.shard = shard, .draft = path, .keep = keep, .arguments = portable});
  return deliver(artifact, path, arguments);
}

void be_helper(const Strings& words) {
  const std::string name = words.front().substr(process::kHelperMark.size());
  const Strings arguments(words.begin() + 1, words.end());
  if (name == kLinkTracer) trace_links(arguments);
  if (name == profiling::kStackTracer) profiling::trace_stacks(arguments);
  if (name == kServiceHost) host_service(arguments);
}

std::vector<cli::Subcommand> subcommands() {
  std::vector<cli::Subcommand> all{{init::command(), init::run},
                                   {bisect_command(), bisect_by_operand},
                                   {profile_command(), profile}};
  for (auto& command : corpus_commands()) all.push_back(std::move(command));
  return all;
}

}  // namespace

std::vector<cli::Command> runner_commands() {
  std::vector commands{measure_command()};
  for (const auto& subcommand : subcommands()) commands.push_back(subcommand.command);
  return commands;
}

int runner_main(const Strings& words) {
  std::ignore = process::allowed_cpus();
  if (!words.empty() && words.front().starts_with(process::kHelperMark)) be_helper(words);
  measuring_supervisor();
  process::catch_interrupts();
  known_secrets();
  TemporaryFolder::remove_abandoned();
  for (const auto& [command, body] : subcommands()) {
    const Strings name = split(command.name);
    const auto length = std::ssize(name) - 1;
    if (std::ssize(words) >= length && std::equal(name.begin() + 1, name.end(), words.begin())) {
      return cli::dispatch(command, {words.begin() + length, words.end()}, body);
    }
  }
  if (words.empty() || words.front() != "corpus")
    return cli::dispatch(measure_command(), words, measure);
  cli::Command overview{"bench-run corpus", "Compare two implementations over a set of inputs."};
  for (const auto& subcommand : corpus_commands()) {
    overview.usages.push_back(
        fmt::format("{:8} {}", split(subcommand.command.name).back(), subcommand.command.summary));
  }
  return cli::dispatch(
      overview, {words.begin() + 1, words.end()}, [](const cli::Arguments&) -> int {
        throw InputError(
            "corpus needs one of compare, diverge, split and fuzz; see bench-run corpus --help");
      });
}

}  // namespace benchpair
