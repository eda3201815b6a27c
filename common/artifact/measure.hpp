#pragma once

// The one table of what can be measured. A new measure is a row here, and a sampler or a listing.

#include "common/artifact/decision.hpp"
#include "common/artifact/heap.hpp"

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
  kPyperf,
  kVitest,
  kTinybench,
  kMitata,
  kBenchmarkJs,
  kAsv,
  kPytestCodspeed,
  kLibtest,
  kDivan,
  kJson,
  kService,
  kFiles
};

/// What runs the code under measurement, and so which sampler it takes.
enum class Harness { kCommand, kWorker, kFramework, kService, kFiles };

/// Where a time comes from in lockstep, while the wall clock runs through both sides' turns.
enum class Timing {
  /// The process's CPU time stands for its wall time.
  kCpuTime,
  /// The side's own turns are added up.
  kTurns,
  /// The program times itself, under names that it chooses. Its clock runs slow by a known factor.
  kOwnClock
};

struct MeasureTraits {
  Measure measure;
  std::string_view name;
  Harness harness;
  Timing timing;
  /// Between blanks.
  std::string_view default_gates;
  Protocol default_protocol = Protocol::kSequential;
  double default_budget_seconds = 30;
  /// A command or a worker may turn out to need another runtime's.
  Counters counters = Counters::kMalloc;

  [[nodiscard]] constexpr bool times_itself() const { return timing == Timing::kOwnClock; }
  /// Flags are added to its command, which so cannot go through a shell.
  [[nodiscard]] constexpr bool adds_flags() const {
    return harness == Harness::kFramework && measure != Measure::kJson;
  }
};

[[nodiscard]] constexpr MeasureTraits framework(Measure measure, std::string_view name,
                                                Counters counters = Counters::kMalloc) {
  return {measure, name,    Harness::kFramework, Timing::kOwnClock, "time", Protocol::kSequential,
          120,     counters};
}

inline constexpr std::array kMeasures{
    MeasureTraits{Measure::kExit, "exit", Harness::kCommand, Timing::kCpuTime, "wall"},
    MeasureTraits{Measure::kReady, "ready", Harness::kCommand, Timing::kTurns, "wall"},
    MeasureTraits{Measure::kReport, "report", Harness::kCommand, Timing::kOwnClock, "wallMs"},
    MeasureTraits{Measure::kWorker, "worker", Harness::kWorker, Timing::kOwnClock, "time",
                  Protocol::kSequential, 120},
    framework(Measure::kGo, "go", Counters::kGo),
    framework(Measure::kGoogleBenchmark, "google-benchmark"),
    framework(Measure::kPytestBenchmark, "pytest-benchmark"),
    framework(Measure::kCriterion, "criterion"),
    framework(Measure::kJmh, "jmh", Counters::kJvm),
    framework(Measure::kPyperf, "pyperf"),
    framework(Measure::kVitest, "vitest", Counters::kNode),
    framework(Measure::kTinybench, "tinybench", Counters::kNode),
    framework(Measure::kMitata, "mitata", Counters::kNode),
    framework(Measure::kBenchmarkJs, "benchmark.js", Counters::kNode),
    framework(Measure::kAsv, "asv"),
    framework(Measure::kPytestCodspeed, "pytest-codspeed"),
    framework(Measure::kLibtest, "libtest", Counters::kNone),
    framework(Measure::kDivan, "divan"),
    MeasureTraits{Measure::kJson, "json", Harness::kFramework, Timing::kOwnClock, kTimesAndSizes,
                  Protocol::kSequential, 120, Counters::kNone},
    MeasureTraits{Measure::kService, "service", Harness::kService, Timing::kOwnClock,
                  "time serverCpu", Protocol::kSequential, 50, Counters::kNone},
    MeasureTraits{Measure::kFiles, "files", Harness::kFiles, Timing::kOwnClock, "size gzip",
                  Protocol::kSequential, 30, Counters::kNone}};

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

/// Why the sides cannot take turns, whatever the program does.
enum class Obstacle { kNotOneCpu, kCountsInstructions, kSweepsSizes };
template <>
struct Names<Obstacle> {
  static constexpr std::array kValues{"it is not pinned to a single CPU",
                                      "instructions are counted", "it sweeps several sizes"};
};

[[nodiscard]] constexpr std::optional<Obstacle> against_lockstep(const Arrangement& scenario) {
  if (scenario.cpus != 1) return Obstacle::kNotOneCpu;
  if (scenario.counts_instructions) return Obstacle::kCountsInstructions;
  // Its gates, slopes and growths would all move to CPU time, and be named for that.
  if (scenario.has_sizes && scenario.traits.timing == Timing::kCpuTime)
    return Obstacle::kSweepsSizes;
  return std::nullopt;
}

[[nodiscard]] inline std::vector<std::string> measure_names() {
  std::vector<std::string> names;
  for (const auto& traits : kMeasures) names.emplace_back(traits.name);
  return names;
}

}  // namespace benchpair
