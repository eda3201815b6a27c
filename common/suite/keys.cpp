#include "common/suite/keys.hpp"

#include <fmt/ranges.h>

#include <set>

#include <limits>

#include "common/suite/values.hpp"

namespace benchpair {
namespace {

using enum KeyKind;
using In = const Setting&;
using Out = KeyTarget;

constexpr int kMostCpus = 1024;
constexpr int kMostPairs = 1'000'000;

KeyFlag sides(std::string value, std::string help, Arity arity = Arity::kLast) {
  return {FlagGroup::kBuilding, std::move(value), std::move(help), arity};
}

KeyFlag measuring(std::string value, std::string help, Arity arity = Arity::kLast) {
  return {FlagGroup::kMeasuring, std::move(value), std::move(help), arity};
}

template <typename Numbers>
std::string listed(const Numbers& numbers) {
  return numbers.empty()
             ? "none"
             : fmt::format("{}", fmt::join(std::set(numbers.begin(), numbers.end()), ","));
}

bool is_same_or_true(const std::string& theirs, const std::string& policy) {
  return theirs == policy || theirs == "true";
}

bool checks_as_much_output(const std::string& theirs, const std::string& policy) {
  return is_same_or_true(theirs, policy) || policy == "false";
}

bool allows_no_more(const std::string& theirs, const std::string& policy) {
  const Strings allowed = split(policy, ",");
  return std::ranges::all_of(split(theirs, ","), [&](const std::string& code) {
    return std::ranges::count(allowed, code) > 0;
  });
}

std::string_view under_trials(const ScenarioSpec& spec) {
  return spec.decision.protocol() == Protocol::kTrials ? "`trials` gates nothing" : "";
}

std::string_view without_sizes(const ScenarioSpec& spec) {
  return spec.sizes.empty() ? "there are no sizes" : under_trials(spec);
}

std::string_view for_a_framework(const ScenarioSpec& spec) {
  const bool is_unused =
      spec.shell && spec.traits().adds_flags() && spec.prepare.empty() && spec.cleanup.empty();
  return is_unused ? "a framework's command never goes through a shell" : "";
}

std::string_view without_ready(const ScenarioSpec& spec) {
  return spec.measure != Measure::kReady && spec.measure != Measure::kService
             ? "the measure is not 'ready'"
             : "";
}

std::string_view with_ready(const ScenarioSpec& spec) {
  return spec.measure == Measure::kReady ? "the process is ended once it is ready" : "";
}

std::string_view unless_a_command(const ScenarioSpec& spec) {
  return spec.traits().harness != Harness::kCommand && spec.measure != Measure::kService
             ? "the output of a worker or a framework is not compared"
             : "";
}

std::string_view unless_a_framework(const ScenarioSpec& spec) {
  return spec.traits().harness != Harness::kFramework ? "only a framework has benchmarks" : "";
}

std::string_view when_unpinned(const ScenarioSpec& spec) {
  return spec.pinned ? "" : "nothing is pinned";
}

std::vector<Key> keys_of_the_sides() {
  return {
      {"shell", kEverywhere, Ownership::of_workload(), sides("", "Run commands with /bin/sh"),
       [](In in, Out out) { out.spec.shell = in.boolean(); }, for_a_framework},
      {"seed", kEverywhere, Ownership::harmless(),
       sides("N", "The seed of everything random (default: a fresh one)"),
       [](In in, Out out) {
         out.spec.seed = in.whole(0, std::numeric_limits<std::uint64_t>::max());
       }},
      {"env", kEverywhere, Ownership::of_workload()},
      {"scenario", kSuite, Ownership::of_workload()},
      {"build", kSuite, Ownership::of_workload(),
       sides("CMD", "Build each side with this; may be repeated", Arity::kEach),
       [](In in, Out out) { out.suite.build = read_commands(in, out.spec.shell); }},
      {"install", kSuite, Ownership::of_workload(),
       sides("CMD", "Install each side's dependencies with this", Arity::kEach),
       [](In in, Out out) { out.suite.install = read_commands(in, out.spec.shell); }},
      {"setup", kSuite, Ownership::of_workload(),
       sides("CMD", "Run this once, to fill {data}", Arity::kEach),
       [](In in, Out out) { out.suite.setup = read_commands(in, out.spec.shell); }},
      {"share", kSuite, Ownership::of_workload(),
       sides("PATH", "Link this path of the head's folder into both sides", Arity::kEach),
       [](In in, Out out) { out.suite.share = read_inner_paths(in); }},
      {"fixtures", kSuite, Ownership::of_workload(),
       sides("GLOB", "Lay the head's copy of these files over the base", Arity::kEach),
       [](In in, Out out) { out.suite.fixtures = read_inner_paths(in); }},
      {"check-sides", kSuite,
       Ownership::of_sampling([](const Suite& suite,
                                 const ScenarioSpec&) { return fmt::to_string(suite.check_sides); },
                              is_same_or_true),
       sides("", "Do not check that the sides run different code", Arity::kNegated),
       [](In in, Out out) { out.suite.check_sides = in.boolean(); }}};
}

std::vector<Key> keys_of_a_scenario() {
  return {
      {"command",
       kScenario,
       Ownership::of_workload(),
       {},
       [](In in, Out out) {
         out.spec.commands.base = out.spec.commands.head = read_command(in, out.spec.shell);
       }},
      {"base-command",
       kScenario,
       Ownership::of_workload(),
       {},
       [](In in, Out out) { out.spec.commands.base = read_command(in, out.spec.shell); }},
      {"name", kOwn, Ownership::of_workload()},
      {"parameters", kScenario, Ownership::of_workload()},
      {"stdin",
       kScenario,
       Ownership::of_workload(),
       {},
       [](In in, Out out) { out.spec.input = in.text(); }},
      {"ready", kScenario, Ownership::of_workload(),
       measuring("TEXT",
                 "Time until this appears on standard output; or wait for it from a service"),
       [](In in, Out out) {
         out.spec.ready = in.text();
         out.spec.measure = Measure::kReady;
       },
       without_ready},
      {"measure", kScenario, Ownership::of_sampling([](const Suite&, const ScenarioSpec& spec) {
         return std::string(spec.traits().name);
       }),
       measuring(join(measure_names(), "|"), "What to record (default: exit)"),
       [](In in, Out out) {
         out.spec.measure = kMeasures.at(in.index_among(measure_names())).measure;
       }},
      {"service", kScenario, Ownership::of_workload(),
       measuring("CMD", "Start this server on {port}; the command is its client"),
       [](In in, Out out) { read_service(in, out.spec); }},
      {"files", kScenario, Ownership::of_workload(),
       measuring("GLOB", "Compare the sizes of these built files; may be repeated", Arity::kEach),
       [](In in, Out out) { read_files(in, out.spec); }},
      {"instructions", kScenario,
       Ownership::of_sampling([](const Suite&, const ScenarioSpec& spec) {
         return std::string(name_of(spec.instructions));
       }),
       measuring("counters|valgrind", "Count instructions"),
       [](In in, Out out) { out.spec.instructions = read_instructions(in, out.spec); }},
      {"prepare", kScenario, Ownership::of_workload(),
       measuring("CMD", "Run this before each sample, untimed", Arity::kEach),
       [](In in, Out out) { out.spec.prepare = read_commands(in, out.spec.shell); }},
      {"cleanup", kScenario, Ownership::of_workload(),
       measuring("CMD", "Run this after each sample, untimed", Arity::kEach),
       [](In in, Out out) { out.spec.cleanup = read_commands(in, out.spec.shell); }},
      {"check-output", kScenario,
       Ownership::of_sampling(
           [](const Suite&, const ScenarioSpec& spec) {
             return std::string(name_of(spec.check_output));
           },
           checks_as_much_output),
       measuring("true|sorted", "Fail unless both sides print the same"),
       [](In in, Out out) { out.spec.check_output = in.choice<OutputCheck>(); }, unless_a_command},
      {"exit-codes",
       kScenario,
       Ownership::of_sampling(
           [](const Suite&, const ScenarioSpec& spec) { return listed(spec.exit_codes); },
           allows_no_more),
       {},
       [](In in, Out out) { out.spec.exit_codes = read_exit_codes(in); },
       with_ready},
      {"sizes",
       kScenario,
       Ownership::of_sampling(
           [](const Suite&, const ScenarioSpec& spec) { return listed(spec.sizes); }),
       {FlagGroup::kSuite, "N,N", "A size grid, for {size} or a worker", Arity::kCommas},
       [](In in, Out out) { out.spec.sizes = read_sizes(in, out.spec); }},
      {"timeout",
       kScenario,
       Ownership::harmless(),
       {FlagGroup::kSuite, "SECONDS", "The longest that one process may take (default: 600)"},
       [](In in, Out out) {
         out.spec.start_seconds = out.spec.timeout_seconds = in.number(0.001, 1e6);
       }},
      {"cpu", kScenario, Ownership::of_sampling([](const Suite&, const ScenarioSpec& spec) {
         return std::string(spec.pinned ? "one" : "none");
       }),
       sides("N|none", "The CPU to pin to (default: an idle one)"),
       [](In in, Out out) {
         out.spec.pinned = in.scalar() != "none";
         if (out.spec.pinned) out.spec.cpu = in.count(0, kMostCpus - 1);
       }},
      {"cpus", kScenario, Ownership::of_sampling([](const Suite&, const ScenarioSpec& spec) {
         return std::to_string(spec.cpus);
       }),
       measuring("N", "How many CPUs to pin to (default: 1)"),
       [](In in, Out out) { out.spec.cpus = in.count(1, kMostCpus); }, when_unpinned},
      {"interleave", kScenario, Ownership::of_sampling([](const Suite&, const ScenarioSpec& spec) {
         return fmt::to_string(spec.interleave);
       }),
       measuring("", "Let a pair's two workers take turns, batch by batch"),
       [](In in, Out out) {
         out.spec.interleave = in.boolean();
         if (out.spec.interleave && out.spec.measure != Measure::kWorker)
           in.fail("only the measure 'worker' has batches to interleave");
       }},
      {"explain", kScenario, Ownership::harmless(),
       measuring("auto|always|never",
                 "Name the functions that got slower (default: auto, after a regression)"),
       [](In in, Out out) { out.spec.explain = in.choice<Explain>(); }},
      {"report-only", kScenario, Ownership::of_decision(), {}, [](In in, Out out) {
         out.spec.report_only = in.boolean();
       }}};
}

std::vector<Key> keys_of_a_decision() {
  return {
      {"protocol", kDecision, Ownership::of_decision(),
       measuring("trials|blocks|sequential", "Default: sequential")},
      {"gate", kDecision, Ownership::of_decision(),
       measuring("METRIC",
                 "A metric that decides, perhaps with :higher, :lower or :exact; may be repeated",
                 Arity::kEach),
       [](In in, Out out) { read_gates(in, out.spec); }},
      {"benchmarks",
       kDecision,
       Ownership::of_decision(),
       {},
       [](In in, Out out) { read_benchmark_rules(in, out.spec); },
       unless_a_framework},
      {"pairing", kDecision, Ownership::of_decision(),
       measuring("consecutive|lockstep|auto",
                 "Default: auto; consecutive under trials, and for exit under blocks"),
       [](In in, Out out) { out.spec.decision.pairing = read_pairing(in, out.spec); }},
      {"threshold", kDecision, Ownership::of_decision(),
       measuring("PERCENT", "The slowdown that counts, as 5% or 0.05 (default: 5%; blocks 10%)"),
       [](In in, Out out) { out.spec.decision.threshold = in.fraction(); }, under_trials},
      {"precision", kDecision, Ownership::of_decision(),
       measuring("PERCENT", "The half-width to reach (default: any; blocks 10%)"),
       [](In in, Out out) { out.spec.decision.precision = in.fraction(); }, under_trials},
      {"layouts", kDecision, Ownership::of_decision(),
       measuring("auto|N",
                 "Code layouts of a native build to compare over (default: auto, to "
                 "confirm a regression; 1 is off)"),
       [](In in, Out out) { out.spec.decision.layouts = read_layouts(in); }},
      {"reach", kDecision, Ownership::of_decision(),
       measuring("auto|off",
                 "Only spot-check the benchmarks that touch nothing that differs (default: auto)"),
       [](In in, Out out) {
         out.spec.decision.trusts_reach = in.index_among({"auto", "off"}) == 0;
       }},
      // A slope is typed as what it adds with each doubling of the size.
      {"slope-threshold",
       kDecision,
       Ownership::of_decision(),
       {},
       [](In in, Out out) {
         out.spec.decision.scaling.slope_threshold = std::log2(1 + in.fraction());
       },
       without_sizes},
      {"slope-precision",
       kDecision,
       Ownership::of_decision(),
       {},
       [](In in, Out out) {
         out.spec.decision.scaling.slope_precision = std::log2(1 + in.fraction());
       },
       without_sizes},
      {"growth-threshold",
       kDecision,
       Ownership::of_decision(),
       {},
       [](In in, Out out) { out.spec.decision.scaling.growth_threshold = in.number(1, 1000); },
       without_sizes},
      {"growth-precision",
       kDecision,
       Ownership::of_decision(),
       {},
       [](In in, Out out) { out.spec.decision.scaling.growth_precision = in.fraction(); },
       without_sizes}};
}

template <typename Own>
Key protocol_key(std::string name, KeyFlag flag, std::function<void(In, Own&)> read) {
  const Protocol protocol = Decision{Own{}}.protocol();
  flag.help = fmt::format("{}: {}", name_of(protocol), flag.help);
  return {std::move(name),
          kDecision,
          Ownership::of_decision(),
          std::move(flag),
          [read = std::move(read)](In in, Out out) { read(in, out.spec.decision.as<Own>()); },
          nullptr,
          protocol};
}

std::vector<Key> keys_of_the_protocols() {
  return {
      protocol_key<SequentialRules>(
          "budget",
          measuring("SECONDS",
                    "the time for each scenario (default: 30; a worker or framework 120)"),
          [](In in, auto& rules) { rules.budget_seconds = in.number(0.001, 1e6); }),
      protocol_key<SequentialRules>("fail-fast",
                                    measuring("", "end a scenario at its first regression"),
                                    [](In in, auto& rules) { rules.fail_fast = in.boolean(); }),
      protocol_key<BlocksRules>(
          "blocks", measuring("N", "the number of pairs (default and least: 20)"),
          [](In in, auto& rules) {
            rules.blocks = (in.count(rules.minimum_blocks, kMostPairs) + 1) / 2 * 2;
            rules.max_attempts = 5 * rules.blocks;
          }),
      protocol_key<BlocksRules>(
          "max-attempts",
          measuring("N", "attempts, with drifted ones (default: 5 times the blocks)"),
          [](In in, auto& rules) { rules.max_attempts = in.count(rules.blocks, 5 * kMostPairs); }),
      protocol_key<BlocksRules>(
          "drift-threshold",
          measuring("PERCENT", "the drift that rejects an attempt (default: 15%)"),
          [](In in, auto& rules) { rules.drift_threshold = in.fraction(); }),
      protocol_key<TrialsRules>("trials", measuring("N", "how many (default: 8)"),
                                [](In in, auto& rules) { rules.trials = in.count(1, 1000); }),
      protocol_key<TrialsRules>(
          "runs", measuring("N", "pairs in each (default: 20, or 100 if unstable)"),
          [](In in, auto& rules) {
            rules.extended_runs = rules.runs = in.count(1, kMostPairs / rules.trials);
          })};
}

}  // namespace

const std::vector<Key>& suite_keys() {
  static const std::vector<Key> keys = [] {
    std::vector<Key> all;
    for (const auto& part :
         {keys_of_the_sides(), keys_of_a_scenario(), keys_of_a_decision(), keys_of_the_protocols()})
      all.insert(all.end(), part.begin(), part.end());
    return all;
  }();
  return keys;
}

Variables sampling_settings(const Suite& suite, const ScenarioSpec& spec) {
  Variables settings;
  for (const auto& key : suite_keys()) {
    const Ownership::Value value = key.ownership.value;
    if (value != nullptr && value(suite, spec) != value({}, {}))
      settings[key.name] = value(suite, spec);
  }
  return settings;
}

std::map<std::string, std::pair<std::string, std::string>> unmet_settings(
    const Variables& recorded, const Suite& policy, const ScenarioSpec& spec) {
  std::map<std::string, std::pair<std::string, std::string>> unmet;
  for (const auto& key : suite_keys()) {
    const Ownership& ownership = key.ownership;
    if (ownership.value == nullptr) continue;
    const std::string theirs =
        recorded.contains(key.name) ? recorded.at(key.name) : ownership.value({}, {});
    const std::string ours = ownership.value(policy, spec);
    if (ownership.suffices != nullptr ? !ownership.suffices(theirs, ours) : theirs != ours)
      unmet[key.name] = {theirs, ours};
  }
  return unmet;
}

}  // namespace benchpair
