#pragma once

#include <cstdint>

#include "common/support/text.hpp"

namespace benchpair {

/// For a benchmark that only has to leave its state to a later one.
inline constexpr double kPassingMs = 3;

/// How one process runs one benchmark. Both sides get the same.
struct Dose {
  /// In each reading. Zero leaves them to the harness, as does one that takes no count.
  std::uint64_t iterations = 0;
  /// How long a reading should take. This much is some forty turns of lockstep.
  double reading_ms = 25;
  /// Readings that do not count, after any warm-up that the benchmark's author asked for.
  std::size_t warm_ups = 0;
  std::size_t readings = 1;
  /// Each reading is wanted on its own, and not only their mean.
  bool is_series = false;
  /// It asks its harness for several threads. It may have all CPUs for other reasons too.
  bool is_parallel = false;
  bool on_all_cpus = false;
  /// It only has to show that nothing is amiss, so the author's warm-up is cut to a reading.
  bool is_brief = false;
  /// What has to run first in the same process, by name.
  Strings context;

  [[nodiscard]] bool runs_in_parallel() const { return is_parallel && on_all_cpus; }
  /// One call, whose time nobody wants.
  [[nodiscard]] bool is_a_glance() const { return is_brief && iterations == 1 && reading_ms <= 1; }
  [[nodiscard]] double warm_up_ms() const { return static_cast<double>(warm_ups) * reading_ms; }
  [[nodiscard]] double timed_ms() const { return static_cast<double>(readings) * reading_ms; }
};

struct Order {
  std::string benchmark;
  Dose dose;
};

using Orders = std::vector<Order>;

/// What is particular to a harness, for finding its benchmarks' doses.
struct Manner {
  double reading_ms = 25;
  /// For each benchmark, in the harness's own brief run.
  double own_run_ms = 50;
  /// The least that is watched for a warm-up, in one process.
  double first_series_ms = 0;
  /// It fills a time with timed work, however long the untimed work between takes.
  bool ignores_wall_time = false;
  /// Its runtime compiles as it goes, and so warms up slowly.
  bool has_jit = false;
  /// It is slow to start, so one process runs several benchmarks.
  bool shares_processes = false;
  /// Whatever it is asked for, each benchmark does.
  bool takes_seconds = false;

  /// About what a verdict costs on a shared machine with two CPUs.
  [[nodiscard]] double seconds_for_each() const { return takes_seconds ? 80 : has_jit ? 30 : 3; }
};

}  // namespace benchpair
