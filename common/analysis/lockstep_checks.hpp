#pragma once

// Lockstep can hide a change: waiting runs on through the other side's turns, a child may escape
// them, and the sides share the caches. These are the checks, as docs/pairing.md describes them.

#include "common/analysis/benchmark.hpp"

namespace benchpair {

struct PilotFinding {
  /// The reason against lockstep, if the pilot were to end now.
  std::string objection;
  bool goes_on = false;
};

/// From rounds of one consecutive and one lockstep pair.
[[nodiscard]] PilotFinding read_pilot(const Benchmark& benchmark);

struct AuditFinding {
  std::string contradiction;
  bool is_short = false;
  bool is_beyond = false;
  bool in_doubt = false;
};

/// From the lockstep pairs, and the consecutive ones that ran among them.
[[nodiscard]] AuditFinding read_audit(const Benchmark& benchmark);

}  // namespace benchpair
