#pragma once

// The stopping rule of `sequential`. The runner follows it as the pairs come, and the analyzer
// follows it again over the artifact.

#include "common/protocols/block_table.hpp"
#include "common/protocols/part.hpp"

namespace benchpair {

/// Each gated estimate's share of the suite's error rate. Where some parts are not reached, those
/// have one half of it among them, and the others the other half.
[[nodiscard]] double error_share(const Scenario& scenario, bool of_unreached = false);
/// The fewest pairs that give an interval, at that share.
[[nodiscard]] std::size_t fewest_for_interval(const Scenario& scenario, double alpha);
/// Whether so many pairs hold the calls in which rare slow ones would have shown.
[[nodiscard]] bool has_enough_calls(const Scenario& scenario, std::size_t metric,
                                    std::size_t pairs);

/// One part's way to its estimates, under one pairing. Each gated one is as it was at its first
/// stopping point.
class Stopping {
 public:
  Stopping(const Part& part, bool lockstep, double alpha);

  /// Takes the looks that are due in the pairs that the part has gained.
  void follow();

  /// Every estimate has stopped, or the series is as long as it may be.
  [[nodiscard]] bool is_done() const;
  /// Once the budget is spent, the bounds alone count. Whether all lie on one side of their limits.
  [[nodiscard]] bool bounds_suffice() const;
  [[nodiscard]] bool has_one_beyond() const;

  /// The pairs that the estimates are from.
  [[nodiscard]] Series used_pairs() const;
  /// `seconds` is what the whole scenario had.
  [[nodiscard]] Estimates estimates(double seconds) const;

 private:
  enum class Look { kGoOn, kStop, kStopBeyond };

  struct Stop {
    std::size_t pairs = 0;
    bool is_beyond = false;
  };

  [[nodiscard]] const Scenario& scenario() const { return view_ ? *view_ : *part_.scenario; }
  [[nodiscard]] Look look_at(const BlockColumn& column, std::size_t pairs, bool is_last) const;
  /// None for a slope or a growth.
  [[nodiscard]] std::optional<Mean> mean_of(const BlockColumn& column, std::size_t pairs,
                                            bool spares_worst) const;
  /// Where the estimate stopped, or else how far it has come.
  [[nodiscard]] std::size_t pairs_of(const Estimate& estimate) const;

  const Part& part_;
  const SequentialRules& rules_;
  bool lockstep_;
  double alpha_;
  std::size_t fewest_pairs_;
  bool is_unreached_;
  std::optional<Scenario> view_;
  Series series_;
  std::vector<BlockColumn> table_;
  /// By the estimate's name.
  std::map<std::string, Stop> stops_;
};

}  // namespace benchpair
