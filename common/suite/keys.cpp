#include "common/suite/keys.hpp"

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
      {"shell", kEverywhere, sides("", "Run commands with /bin/sh"),
       [](In in, Out out) { out.spec.shell = in.boolean(); }, for_a_framework},
      {"seed", kEverywhere, sides("N", "The seed of everything random (default: a fresh one)"),
       [](In in, Out out) {
         out.spec.seed = in.whole(0, std::numeric_limits<std::uint64_t>::max());
       }},
      {"env", kEverywhere},
      {"scenario", kSuite},
      {"build", kSuite, sides("CMD", "Build each side with this; may be repeated", Arity::kEach),
       [](In in, Out out) { out.suite.build = read_commands(in, out.spec.shell); }},
      {"install", kSuite, sides("CMD", "Install each side's dependencies with this", Arity::kEach),
       [](In in, Out out) { out.suite.install = read_commands(in, out.spec.shell); }},
      {"setup", kSuite, sides("CMD", "Run this once, to fill {data}", Arity::kEach),
       [](In in, Out out) { out.suite.setup = read_commands(in, out.spec.shell); }},
      {"share", kSuite,
       sides("PATH", "Link this path of the head's folder into both sides", Arity::kEach),
       [](In in, Out out) { out.suite.share = read_inner_paths(in); }},
      {"fixtures", kSuite,
       sides("GLOB", "Lay the head's copy of these files over the base", Arity::kEach),
       [](In in, Out out) { out.suite.fixtures = read_inner_paths(in); }},
      {"check-sides", kSuite,
       sides("", "Do not check that the sides run different code", Arity::kNegated),
       [](In in, Out out) { out.suite.check_sides = in.boolean(); }}};
}

std::vector<Key> keys_of_a_scenario() {
  return {
      {"command",
       kScenario,
       {},
       [](In in, Out out) {
         out.spec.commands.base = out.spec.commands.head = read_command(in, out.spec.shell);
       }},
      {"base-command",
       kScenario,
       {},
       [](In in, Out out) { out.spec.commands.base = read_command(in, out.spec.shell); }},
      {"name", kOwn},
      {"parameters", kScenario},
      {"stdin", kScenario, {}, [](In in, Out out) { out.spec.input = in.text(); }},
      {"ready", kScenario,
       measuring("TEXT",
                 "Time until this appears on standard output; or wait for it from a service"),
       [](In in, Out out) {
         out.spec.ready = in.text();
         out.spec.measure = Measure::kReady;
       },
       without_ready},
      {"measure", kScenario,
       measuring(join(measure_names(), "|"), "What to record (default: exit)"),
       [](In in, Out out) {
         out.spec.measure = kMeasures.at(in.index_among(measure_names())).measure;
       }},
      {"service", kScenario,
       measuring("CMD", "Start this server on {port}; the command is its client"),
       [](In in, Out out) { read_service(in, out.spec); }},
      {"files", kScenario,
       measuring("GLOB", "Compare the sizes of these built files; may be repeated", Arity::kEach),
       [](In in, Out out) { read_files(in, out.spec); }},
      {"instructions", kScenario, measuring("counters|valgrind", "Count instructions"),
       [](In in, Out out) { out.spec.instructions = read_instructions(in, out.spec); }},
      {"prepare", kScenario, measuring("CMD", "Run this before each sample, untimed", Arity::kEach),
       [](In in, Out out) { out.spec.prepare = read_commands(in, out.spec.shell); }},
      {"cleanup", kScenario, measuring("CMD", "Run this after each sample, untimed", Arity::kEach),
       [](In in, Out out) { out.spec.cleanup = read_commands(in, out.spec.shell); }},
      {"check-output", kScenario, measuring("true|sorted", "Fail unless both sides print the same"),
       [](In in, Out out) { out.spec.check_output = in.choice<OutputCheck>(); }, unless_a_command},
      {"exit-codes",
       kScenario,
       {},
       [](In in, Out out) { out.spec.exit_codes = read_exit_codes(in); },
       with_ready},
      {"sizes",
       kScenario,
       {FlagGroup::kSuite, "N,N", "A size grid, for {size} or a worker", Arity::kCommas},
       [](In in, Out out) { out.spec.sizes = read_sizes(in, out.spec); }},
      {"timeout",
       kScenario,
       {FlagGroup::kSuite, "SECONDS", "The longest that one process may take (default: 600)"},
       [](In in, Out out) {
         out.spec.start_seconds = out.spec.timeout_seconds = in.number(0.001, 1e6);
       }},
      {"cpu", kScenario, sides("N|none", "The CPU to pin to (default: an idle one)"),
       [](In in, Out out) {
         out.spec.pinned = in.scalar() != "none";
         if (out.spec.pinned) out.spec.cpu = in.count(0, kMostCpus - 1);
       }},
      {"cpus", kScenario, measuring("N", "How many CPUs to pin to (default: 1)"),
       [](In in, Out out) { out.spec.cpus = in.count(1, kMostCpus); }, when_unpinned},
      {"interleave", kScenario,
       measuring("", "Let a pair's two workers take turns, batch by batch"),
       [](In in, Out out) {
         out.spec.interleave = in.boolean();
         if (out.spec.interleave && out.spec.measure != Measure::kWorker)
           in.fail("only the measure 'worker' has batches to interleave");
       }},
      {"explain", kScenario,
       measuring("auto|always|never",
                 "Name the functions that got slower (default: auto, after a regression)"),
       [](In in, Out out) { out.spec.explain = in.choice<Explain>(); }},
      {"report-only", kScenario, {}, [](In in, Out out) { out.spec.report_only = in.boolean(); }}};
}

std::vector<Key> keys_of_a_decision() {
  return {
      {"protocol", kDecision, measuring("trials|blocks|sequential", "Default: sequential")},
      {"gate", kDecision,
       measuring("METRIC",
                 "A metric that decides, perhaps with :higher, :lower or :exact; may be repeated",
                 Arity::kEach),
       [](In in, Out out) { read_gates(in, out.spec); }},
      {"benchmarks",
       kDecision,
       {},
       [](In in, Out out) { read_benchmark_rules(in, out.spec); },
       unless_a_framework},
      {"pairing", kDecision,
       measuring("consecutive|lockstep|auto",
                 "Default: auto; consecutive under trials, and for exit under blocks"),
       [](In in, Out out) { out.spec.decision.pairing = read_pairing(in, out.spec); }},
      {"threshold", kDecision,
       measuring("PERCENT", "The slowdown that counts, as 5% or 0.05 (default: 5%; blocks 10%)"),
       [](In in, Out out) { out.spec.decision.threshold = in.fraction(); }, under_trials},
      {"precision", kDecision,
       measuring("PERCENT", "The half-width to reach (default: any; blocks 10%)"),
       [](In in, Out out) { out.spec.decision.precision = in.fraction(); }, under_trials},
      {"layouts", kDecision,
       measuring("auto|N",
                 "Code layouts of a native build to compare over (default: auto, to "
                 "confirm a regression; 1 is off)"),
       [](In in, Out out) { out.spec.decision.layouts = read_layouts(in); }},
      // A slope is typed as what it adds with each doubling of the size.
      {"slope-threshold",
       kDecision,
       {},
       [](In in, Out out) {
         out.spec.decision.scaling.slope_threshold = std::log2(1 + in.fraction());
       },
       without_sizes},
      {"slope-precision",
       kDecision,
       {},
       [](In in, Out out) {
         out.spec.decision.scaling.slope_precision = std::log2(1 + in.fraction());
       },
       without_sizes},
      {"growth-threshold",
       kDecision,
       {},
       [](In in, Out out) { out.spec.decision.scaling.growth_threshold = in.number(1, 1000); },
       without_sizes},
      {"growth-precision",
       kDecision,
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

}  // namespace benchpair
