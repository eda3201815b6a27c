#pragma once

// The steps of the judge for one set of samples. Nothing else calls them.

#include "common/judge/result.hpp"

namespace benchpair {

struct Weighed {
  std::vector<Endpoint> endpoints;
  Findings findings;
  std::optional<Sensitivity> sensitivity;
  /// Of the estimates with the drifted attempts.
  Ground with_drifted = Ground::kNothingGated;
};

/// `of_scenario` are held against the estimates too, and are not among the result's findings.
[[nodiscard]] Weighed weigh(Measurement measurement, const Findings& of_scenario);

}  // namespace benchpair
