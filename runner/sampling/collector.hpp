#pragma once

#include "common/analysis/pairing.hpp"
#include "runner/sampling/sampler.hpp"

namespace benchpair {

/// Adds pairs to one scenario's record. It runs the pilot and the audit that the pairing needs, so
/// that a protocol only has to ask for measured pairs.
class Collector {
 public:
  Collector(Scenario& record, Sampler& sampler) : record_(record), sampler_(sampler) {}

  /// Runs the pilot, and warms up until `pairs` have been run in all.
  void warm_up(std::size_t pairs);
  /// Adds one measured attempt; or falls back to consecutive pairs, which starts the counts afresh.
  void measure(Side first, int trial = 0);
  /// Completes the audit. False when it led to a fall-back, so that the protocol must start over.
  [[nodiscard]] bool settle();

  // Under the present pairing.
  [[nodiscard]] std::size_t attempts() const { return attempts_; }
  [[nodiscard]] std::size_t accepted() const { return accepted_; }
  [[nodiscard]] Series series() const { return measured_pairs(record_, choice_.lockstep); }
  /// The scenario as the protocol judges that series.
  [[nodiscard]] const Scenario& judged() const {
    return choice_.lockstep ? lockstep_view_ : record_;
  }

  [[nodiscard]] const Scenario& record() const { return record_; }
  /// Of all pairs so far.
  [[nodiscard]] double seconds() const { return seconds_; }

 private:
  void take(Pair planned);
  void take_audit_pair();
  /// False after a fall-back.
  bool reconsider();

  Scenario& record_;
  Sampler& sampler_;
  PairingChoice choice_;
  Scenario lockstep_view_;
  std::size_t attempts_ = 0;
  std::size_t accepted_ = 0;
  std::size_t audits_ = 0;
  double seconds_ = 0;
};

}  // namespace benchpair
