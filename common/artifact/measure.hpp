#pragma once

// The one table of what can be measured. A new measure is a row here, and a sampler or a listing.

#include "common/artifact/decision.hpp"

namespace benchpair {

enum class Measure {
  kExit,
  kReady,
  kReport,
  kWorker,
  kGo,
  kGoogleBenchmark,
  kPytestBenchmark,
  kCriterion,
  kJmh,
  kPyperf
};

/// What runs the code under measurement, and so which sampler it takes.
enum class Harness { kCommand, kWorker, kFramework };

struct MeasureTraits {
  Measure measure;
  std::string_view name;
  Harness harness;
  /// The readings come from the program's own clock, under names that it chooses.
  bool times_itself;
  /// Why it cannot run in lockstep; empty when it can.
  std::string_view against_lockstep;
  std::string_view default_gate;
  Protocol default_protocol;
  double default_budget_seconds;
};

inline constexpr std::string_view kOwnClock =
    "the program times itself, and its clock would run through the other side's turns";

[[nodiscard]] constexpr MeasureTraits framework(Measure measure, std::string_view name) {
  return {measure, name, Harness::kFramework, true, kOwnClock, "time", Protocol::kSequential, 120};
}

inline constexpr std::array kMeasures{
    MeasureTraits{Measure::kExit, "exit", Harness::kCommand, false, "", "wall",
                  Protocol::kSequential, 30},
    MeasureTraits{Measure::kReady, "ready", Harness::kCommand, false,
                  "the run ends at a line of output, which turns would delay", "wall",
                  Protocol::kSequential, 30},
    MeasureTraits{Measure::kReport, "report", Harness::kCommand, true, kOwnClock, "wallMs",
                  Protocol::kSequential, 30},
    MeasureTraits{Measure::kWorker, "worker", Harness::kWorker, true, kOwnClock, "time",
                  Protocol::kBlocks, 30},
    framework(Measure::kGo, "go"),
    framework(Measure::kGoogleBenchmark, "google-benchmark"),
    framework(Measure::kPytestBenchmark, "pytest-benchmark"),
    framework(Measure::kCriterion, "criterion"),
    framework(Measure::kJmh, "jmh"),
    framework(Measure::kPyperf, "pyperf")};

[[nodiscard]] constexpr const MeasureTraits& traits_of(Measure measure) {
  return *std::ranges::find(kMeasures, measure, &MeasureTraits::measure);
}

/// Saved results name their tool instead, and count as a program that reports.
[[nodiscard]] constexpr const MeasureTraits& traits_of(std::string_view name) {
  const auto* found = std::ranges::find(kMeasures, name, &MeasureTraits::name);
  return found != kMeasures.end() ? *found : traits_of(Measure::kReport);
}

/// What is known of a scenario before anything runs.
struct Arrangement {
  const MeasureTraits& traits;
  /// Zero when it is not pinned.
  std::size_t cpus = 0;
  bool counts_instructions = false;
  bool has_sizes = false;
};

/// Why its sides cannot take turns; empty when they can.
[[nodiscard]] constexpr std::string_view against_lockstep(const Arrangement& scenario) {
  if (!scenario.traits.against_lockstep.empty()) return scenario.traits.against_lockstep;
  if (scenario.cpus != 1) return "it is not pinned to a single CPU";
  if (scenario.counts_instructions) return "instructions are counted";
  return scenario.has_sizes ? "it sweeps several sizes" : "";
}

[[nodiscard]] inline std::vector<std::string> measure_names() {
  std::vector<std::string> names;
  for (const auto& traits : kMeasures) names.emplace_back(traits.name);
  return names;
}

}  // namespace benchpair
