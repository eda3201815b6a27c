#pragma once

// A meter gets the heap's figures out of one kind of runtime. Each has one file here, and one row
// in counter.cpp.

#include "runner/explain/runtime.hpp"
#include "runner/measures/process_sampler.hpp"
#include "runner/process/file_log.hpp"

namespace benchpair::heap {

using profiling::Stack;

/// Allocations or bytes, by the stack that asked for them.
using Tally = std::map<Stack, double>;

/// One process, or one command with its children.
struct Errand {
  Side side = Side::kBase;
  /// Empty, and for this run alone.
  fs::path folder;
  /// The figure whose stacks are wanted. The same work has been counted before.
  std::optional<HeapFigure> named;
};

struct Takings {
  HeapRun run;
  Counters counters = Counters::kMalloc;
  Tally tally;
  /// Those that the tally is from.
  double tallied_calls = 1;
};

/// Each call throws RunError.
class Meter {
 public:
  Meter() = default;
  Meter(const Meter&) = delete;
  Meter& operator=(const Meter&) = delete;
  virtual ~Meter() = default;

  virtual void enter(process::Command& command, const Errand& errand) = 0;
  /// After a run that was traced, even one that failed: refuses what it cannot see into.
  virtual void inspect(const Errand& /*errand*/, const process::UsedFiles& /*used*/) const {}
  [[nodiscard]] virtual Takings read(const Errand& errand, const Exercise& exercise) = 0;
};

/// For native code, Python and Node, whichever turns out to run.
[[nodiscard]] std::unique_ptr<Meter> make_process_meter(const Launcher& launcher);
[[nodiscard]] std::unique_ptr<Meter> make_go_meter();
[[nodiscard]] std::unique_ptr<Meter> make_jvm_meter();

}  // namespace benchpair::heap
