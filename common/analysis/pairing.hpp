#pragma once

// Which pairing the raw pilot and audit pairs allow. The runner asks as it goes, and the analyzer
// asks again, so the artifact never has to be believed about the choice.

#include "common/analysis/benchmark.hpp"

namespace benchpair {

struct PairingChoice {
  bool lockstep = false;
  /// Empty where consecutive pairs were asked for.
  std::string reason;
  /// Another pilot pair may change the choice.
  bool needs_pilot = false;
  /// The lockstep pairs so far call for another audit pair.
  bool needs_audit = false;
  /// What speaks against the lockstep pairs. With `lockstep`, they give no verdict.
  std::string contradiction;
  /// The median audit pair is slower than the threshold allows.
  bool audit_is_beyond = false;
  /// The audit and lockstep disagree on the verdict, and it is too short to tell who is right.
  bool in_doubt = false;
};

[[nodiscard]] PairingChoice choose_pairing(const Benchmark& benchmark);

[[nodiscard]] PairingChoice consecutive_because(std::string_view reason);
/// Lockstep, with its reason in words; or, under `auto`, consecutive pairs after a contradiction.
[[nodiscard]] PairingChoice conclude_pairing(const Scenario& scenario, PairingChoice choice,
                                             const std::string& contradiction);

/// The audit pairs that so many lockstep pairs call for.
[[nodiscard]] std::size_t audits_for(std::size_t pairs);

/// Whether CPU time stands for wall time under that pairing.
[[nodiscard]] bool is_judged_by_cpu(const Scenario& scenario, bool lockstep);
/// What a protocol then judges by: the scenario without its pairs, and with the gate on wall time
/// moved to CPU time.
[[nodiscard]] Scenario gated_on_cpu(const Scenario& scenario);

/// Names the pairing, shows the audit's wall time, and takes back a verdict that the audit opposes.
void apply_audit(const Benchmark& benchmark, const PairingChoice& choice, ScenarioResult& result);

}  // namespace benchpair
