#pragma once

#include "common/judge/judge.hpp"

namespace benchpair {

/// Every estimate and finding, from the raw observations and the recorded decisions.
[[nodiscard]] Evidence examine(const Artifact& artifact, double effort = kFullEffort);

/// Adds the evidence of another artifact, called `source`, to that of several.
void append(Evidence& whole, Evidence more, const std::string& source);

[[nodiscard]] inline Analysis analyze(const Artifact& artifact, const Leniency& leniency = {}) {
  return judge(examine(artifact), leniency);
}

}  // namespace benchpair
