#pragma once

// Lockstep can hide a change: waiting runs on through the other side's turns, a child may escape
// them, and the sides share the caches. These are the checks, as docs/pairing.md describes them.

#include "common/protocols/part.hpp"

namespace benchpair {

struct PilotReading {
  /// The reason against lockstep, if the pilot were to end now.
  std::optional<Objection> objection;
  bool goes_on = false;
};

/// From rounds of one consecutive and one lockstep pair.
[[nodiscard]] PilotReading read_pilot(const Part& part);

struct AuditReading {
  std::optional<Objection> contradiction;
  bool is_short = false;
  bool in_doubt = false;
};

/// The audit pairs that so many lockstep pairs call for.
[[nodiscard]] std::size_t audits_for(std::size_t pairs);
/// From the lockstep pairs, and the consecutive ones that ran among them.
[[nodiscard]] AuditReading read_audit(const Part& part);

}  // namespace benchpair
