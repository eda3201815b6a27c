#pragma once

#include "common/protocols/stopping.hpp"
#include "common/stats/random.hpp"
#include "runner/sampling/collector.hpp"
#include "runner/sampling/progress.hpp"

namespace benchpair {

/// Spends a scenario's budget on the parts that are still open, two pairs at a time. It starts
/// nothing that would overrun the budget, unless that gives way to the fewest pairs.
class SequentialSchedule {
 public:
  /// Either none of the tracks is reached, or none is known not to be.
  SequentialSchedule(Collector& collector, Tracks tracks, std::uint64_t seed,
                     bool budget_stretches);

  /// Runs the pilot, and samples until every part has stopped or the budget is used, but for
  /// what is reserved.
  void run(Progress& progress, double reserved_seconds);
  /// Goes on with those that their bounds do not decide, until the scenario has used `seconds`.
  void extend(Progress& progress, double seconds);
  /// Whether more time might decide something.
  [[nodiscard]] bool is_open() const { return !open_tracks(true).empty(); }

 private:
  void run_pilot(Progress& progress);
  /// The most suspicious first, so that a run that is cut short has its verdicts.
  void sample_one_by_one(Progress& progress);
  void sample(Progress& progress, bool is_extension);
  /// Takes a couple, and the audits that are due. Returns false if it must not.
  bool advance(const Tracks& batch, Progress& progress);
  [[nodiscard]] Tracks open_tracks(bool is_extension) const;
  [[nodiscard]] bool can_afford_couple(const Tracks& batch) const;
  void take_couple(const Tracks& batch);
  void complete_audits(const Tracks& tracks);
  /// Brings the track's stopping rule up to date with its pairs and its pairing.
  void follow(const Track& track);
  /// The time until every part has the fewest pairs that can give a verdict.
  [[nodiscard]] double seconds_to_fewest() const;
  /// A default budget grows with the number of parts, and with what a pair of each costs.
  void stretch_budget();
  void warn_if_budget_is_short() const;
  void show(Progress& progress) const;

  Collector& collector_;
  Tracks tracks_;
  double began_seconds_;
  const SequentialRules& rules_;
  stats::Random order_;
  bool budget_stretches_;
  double limit_seconds_;
  double alpha_ = 0;
  std::size_t fewest_pairs_ = 0;
  /// By the track's index, from the end of the pilot.
  std::deque<std::optional<Stopping>> stoppings_;
};

}  // namespace benchpair
