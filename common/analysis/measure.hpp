#pragma once

#include "common/evidence/evidence.hpp"

namespace benchpair {

struct Resampling {
  std::uint64_t seed;
  /// Of the whole artifact.
  std::size_t cells;
  double effort;
};

/// Gives each scenario's plain pairs to its protocol, and the estimates to the checks of the
/// samples. Those under `blocks` are one family.
[[nodiscard]] std::vector<Measurement> measure_together(
    const std::vector<const Scenario*>& scenarios, const Resampling& resampling);

}  // namespace benchpair
