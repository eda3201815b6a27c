#pragma once

// What a protocol makes of the samples. It has no verdict: that is for the judge.

#include "common/evidence/constants.hpp"
#include "common/evidence/explanation.hpp"

namespace benchpair {

/// `kLimit` holds the head's own value against a gate's `max` or `min`.
enum class Kind { kRatio, kSlope, kGrowth, kLimit };
template <>
struct Names<Kind> {
  static constexpr std::array kValues{"ratio", "slope", "growth", "limit"};
};

/// Why an estimate has no ratio, or only a rough one.
enum class Irregularity {
  kNone,
  kMissingInSomeRuns,
  kZeroOnBothSides,
  kRoseFromZero,
  kFellToZero,
  kZeroInSomeRuns
};

/// Why its protocol's own rules do not let an interval decide.
enum class Reservation { kNone, kTooWide, kOrder, kTooFew, kUnstable };

/// The mean of all runs, which is what users pay, on the scale of the estimate.
struct Mean {
  double estimate = 1;
  /// The worst that it may be.
  double bound = 1;
  /// It is beyond the limit through slow runs of the head that are surely no accident.
  bool has_slow_runs = false;
};

struct Estimate {
  std::string name;
  Kind kind = Kind::kRatio;
  /// Index of the metric that a ratio is of; for a slope or a growth, of its largest size.
  std::size_t metric = 0;
  std::size_t part = 0;
  /// Index of the metric that it answers for: in lockstep, CPU time answers for wall time, and the
  /// audit's wall time for nothing. None for a slope or a growth.
  std::optional<std::size_t> stands_for;
  /// Of its metric. It is the name too, unless that names a benchmark.
  std::string quantity;
  std::string unit;
  MetricKind measures = MetricKind::kCount;
  MetricClock clock = MetricClock::kNone;
  Direction better = Direction::kLower;
  std::string group;
  std::optional<double> size;
  bool gated = false;
  /// Its values do not vary, so it took no statistics.
  bool exact = false;

  /// Head over base; the change in slope; the head's factor per doubling; or the head's value.
  std::optional<double> estimate;
  std::optional<stats::Interval> interval;
  /// Where the estimate is a robust one, which a minority of slow runs does not move.
  std::optional<Mean> mean;
  /// The threshold on the scale of the estimate.
  std::optional<double> limit;
  Irregularity irregularity = Irregularity::kNone;
  Reservation reservation = Reservation::kNone;
  /// Under `blocks`: a reservation about its gate or its scenario keeps it from deciding.
  bool is_held = false;

  PerSide<std::optional<stats::Summary>> sides;
  /// Those that entered it, and how they ran.
  std::size_t pairs = 0;
  bool lockstep = false;
  std::size_t layouts = 1;
  /// Whether its benchmark touches anything that differs; none if that is unknown.
  std::optional<bool> reached;
  /// It is from a few short pairs, and has no interval.
  bool is_spot_check = false;
  /// Under `sequential`: the time that its scenario had, if more would bring more pairs.
  double seconds = 0;

  std::optional<double> trial_cv;
  std::optional<double> trial_sd;
  std::optional<bool> stable;

  // On the log scale.
  std::optional<double> sd;
  std::optional<double> half_width;
  std::optional<double> order_effect;
  /// The widest half-width that was asked for.
  std::optional<double> precision;

  /// It is of the heap, in the work that its metric is the time of.
  std::optional<HeapFigure> heap;
  std::optional<Explanation> explanation;
};

/// Where the change lies, against the limit.
enum class Position { kUnknown, kWithin, kEitherSide, kBeyond };

[[nodiscard]] bool is_beyond(const Estimate& estimate, double value, double limit);
[[nodiscard]] Position position_of_interval(const Estimate& estimate);
/// It also knows of zeros, and is within the limit only if the mean is too.
[[nodiscard]] Position position_of(const Estimate& estimate);
/// The end of its interval on the bad side, which it must have.
[[nodiscard]] double worse_bound(const Estimate& estimate);

/// On the scale on which intervals are computed: logs, but for a slope.
[[nodiscard]] double on_log_scale(const Estimate& estimate, double value);
[[nodiscard]] double log_limit(const Estimate& estimate);
/// Of a gated ratio: 0.05 for 5%, whichever way is better.
[[nodiscard]] double threshold_of(const Estimate& estimate);
/// On the scale of the estimate: `kLargeExcess` past the limit.
[[nodiscard]] double large_change(const Estimate& estimate);

/// Whether a ratio is surely not 1, and its estimate further from it than the fraction `by`.
[[nodiscard]] bool has_moved(const Estimate& estimate, double by);
/// Surely better, and by more than the threshold as far as can be estimated.
[[nodiscard]] bool has_improved(const Estimate& estimate);

}  // namespace benchpair
