#pragma once

// What a stage of a run may watch in a scenario's processes, and what it gets back.

#include <functional>

#include "common/artifact/artifact.hpp"
#include "runner/process/command.hpp"

namespace benchpair {

struct Instruments {
  /// Each side's log of the files that it uses; empty for none.
  PerSide<fs::path> file_logs;
  bool counts_threads = false;
  /// Changes a command just before it starts, to put it under a profiler.
  std::function<void(process::Command&)> dress;
};

/// Summed over processes that ran alone.
struct Usage {
  double wall_ms = 0;
  double cpu_ms = 0;
  double wanted_cpu_ms = 0;

  void add(const process::Exit& exit) {
    wall_ms += process::milliseconds(exit.ended - exit.started);
    cpu_ms += exit.cpu_ms;
    wanted_cpu_ms += exit.wanted_cpu_ms;
  }

  /// How many threads could run at once, on average. None for a run too short to tell.
  [[nodiscard]] std::optional<double> threads() const {
    constexpr double kShortestMs = 10;
    // On a busy machine a short run lasts long, and a parent waits for a CPU beside its child.
    if (std::min(wall_ms, cpu_ms) < kShortestMs || wanted_cpu_ms == 0) return std::nullopt;
    // Threads that fill every CPU also keep us from looking at them, but their CPU time shows.
    return std::max(wanted_cpu_ms, cpu_ms) / wall_ms;
  }
};

struct Observation {
  PerSide<Usage> usage;
  /// A run failed, so the logs may lack files.
  bool saw_failure = false;
};

}  // namespace benchpair
