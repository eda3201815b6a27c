#pragma once

#include <cstdint>

#include "common/artifact/decision.hpp"
#include "common/artifact/side.hpp"

namespace benchpair {

enum class MetricKind { kTime, kRate, kSize, kCount };

/// A stopwatch runs on through the other side's turns of lockstep, and a CPU clock does not.
enum class MetricClock { kNone, kStopwatch, kCpu };
template <>
struct Names<MetricClock> {
  static constexpr std::array kValues{"none", "stopwatch", "cpu"};
};

/// How we know which way is better. A gate on an unknown one must say.
enum class Certainty { kKnown, kAssumed, kUnknown };
template <>
struct Names<Certainty> {
  static constexpr std::array kValues{"known", "assumed", "unknown"};
};

/// One column of a scenario's samples.
struct Metric {
  /// Unique in its scenario, and the name of its endpoint: "wall", "parse:2000".
  std::string name;
  /// What a gate selects it by: "wall", "time".
  std::string quantity;
  std::string unit;
  Direction better = Direction::kLower;
  /// Metrics of one group are one workload at several sizes.
  std::string group;
  std::optional<double> size;
  /// The calls that each reading is the mean of.
  std::optional<std::uint64_t> repetitions;
  /// Index into the scenario's parts.
  std::size_t part = 0;
  /// Index into the scenario's benchmarks; none for a metric of the command as a whole.
  std::optional<std::size_t> benchmark;
  MetricClock clock = MetricClock::kNone;
  Certainty direction = Certainty::kKnown;
  /// Its benchmark has no "time", and this is what it gives in its place, such as "ns/row".
  bool stands_for_time = false;
  /// How many CPUs it was measured on, if not on the scenario's.
  std::optional<std::size_t> cpus;
  /// In saved results without samples: each side's standard error, over its reading.
  std::optional<PerSide<double>> relative_errors;

  [[nodiscard]] MetricKind kind() const;
  /// Whether the gate on "time" selects it.
  [[nodiscard]] bool is_time() const { return quantity == "time" || stands_for_time; }
  /// Whether it is a time or a rate, which the speed of the code decides.
  [[nodiscard]] bool is_speed() const { return kind() <= MetricKind::kRate; }
};

/// The clock that its kind and its quantity suggest, for a program that does not say.
[[nodiscard]] MetricClock likely_clock(const Metric& metric);

}  // namespace benchpair
