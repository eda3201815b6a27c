#pragma once

// Which pairing the raw pilot and audit pairs allow. The runner asks as it goes, and the analyzer
// asks again, so the artifact never has to be believed about the choice.

#include "common/analysis/series.hpp"

namespace benchpair {

struct PairingChoice {
  bool lockstep = false;
  /// Empty where consecutive pairs were asked for.
  std::string reason;
  /// The pilot has not decided yet.
  bool needs_pilot = false;
  /// The lockstep pairs so far call for another audit pair.
  bool needs_audit = false;
  /// Lockstep was forced, and the audit shows that it misreads the change.
  bool contradicted = false;
  /// The median audit pair is slower than the threshold allows.
  bool audit_is_beyond = false;
  /// It is, lockstep disagrees, and the audit is too short to tell who is right.
  bool in_doubt = false;
};

[[nodiscard]] PairingChoice choose_pairing(const Scenario& scenario);

/// The pairs that enter the estimate under that pairing.
[[nodiscard]] Series measured_pairs(const Scenario& scenario, bool lockstep);

/// What a protocol judges lockstep pairs by: the scenario without its pairs, and with the gate on
/// wall time moved to CPU time.
[[nodiscard]] Scenario gated_on_cpu(const Scenario& scenario);

/// Names the pairing, shows the audit's wall time, and takes back a verdict that the audit opposes.
void apply_audit(const Scenario& scenario, const PairingChoice& choice, ScenarioResult& result);

/// The log ratio of the two sides' summed turns in each lockstep pair.
[[nodiscard]] stats::Values turn_log_ratios(std::span<const Pair* const> series);

}  // namespace benchpair
