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

  /// Prepares the parts, runs their pilot, and samples until every part has stopped or the budget
  /// is used, but for what is reserved.
  void run(Progress& progress, double reserved_seconds);
  /// Goes on with those that their bounds do not decide, until the scenario has used `seconds`.
  void extend(Progress& progress, double seconds);
  /// Whether more time might decide something.
  [[nodiscard]] bool is_open() const { return !waiting_.empty() || !open_tracks(true).empty(); }

 private:
  /// Those whose spot check looks worse come first, and then the cheapest.
  void line_up();
  /// Prepares and samples a few at a time, so that a run that is cut short has verdicts.
  void take_up_waiting(Progress& progress);
  [[nodiscard]] Tracks next_group();
  /// Once every part has had a pair, which tells what is measured and what a pair costs.
  void plan();
  void run_pilot(const Tracks& group, Progress& progress);
  /// The most suspicious first.
  void sample_one_by_one(const Tracks& group, Progress& progress);
  /// Whether it must no longer keep the others waiting.
  [[nodiscard]] bool has_had_its_turn(Track& track) const;
  /// Whichever has had the least time goes next, or a few slow ones would take it all.
  void sample(Progress& progress, bool is_extension);
  /// Takes a couple, and the audits that are due. Returns false if it must not.
  bool advance(const Tracks& batch, Progress& progress);
  [[nodiscard]] bool has_failed_fast() const;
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
  /// Those of them that have not been taken up, in their order.
  Tracks waiting_;
  double began_seconds_;
  double preparing_seconds_ = 0;
  const SequentialRules& rules_;
  stats::Random order_;
  bool budget_stretches_;
  double limit_seconds_;
  bool has_planned_ = false;
  double alpha_ = 0;
  std::size_t fewest_pairs_ = 0;
  /// By the track's index, from the end of the pilot.
  std::deque<std::optional<Stopping>> stoppings_;
};

}  // namespace benchpair
