#pragma once

// Where some values are centred, by tests that may be repeated after every value.
//
// A gambler who believes that the values lie above a point stakes a part of their wealth on each:
// the more, the further above it lies, up to a cap. If the values are really spread evenly around
// that point or a lower one, no such plan gains on average, so the wealth reaches 1/α with
// probability α at most, however long the game (Ville's inequality). The cap makes an outlier count
// like any other clear value. The wealth is split over several plans, since the noise is not known
// beforehand. The values are log ratios.

#include <optional>

#include "common/stats/summary.hpp"

namespace benchpair::stats {

/// Each is wrong, at any look ever, with probability `alpha` / 2 at most.
[[nodiscard]] bool surely_above(std::span<const double> values, double point, double alpha);
[[nodiscard]] bool surely_below(std::span<const double> values, double point, double alpha);

/// The points that neither test rules out. Nothing for too few values.
[[nodiscard]] std::optional<Interval> centre_sequence(std::span<const double> values, double alpha);
/// The fewest values, an even number, that give `centre_sequence` an interval.
[[nodiscard]] std::size_t fewest_for_centre(double alpha);

/// The mean of the middle half: nearly as precise as the mean, and as safe as the median until a
/// quarter of the values are outliers. Needs one value.
[[nodiscard]] double interquartile_mean(Values values);

}  // namespace benchpair::stats
