#pragma once

#include "common/analysis/shards.hpp"

namespace benchpair {

/// An analysis, and the raw runs behind it for the formats that show samples.
struct AnalyzedRuns {
  std::vector<Run> runs;
  Analysis analysis;

  /// In the order of the analysis's scenarios.
  [[nodiscard]] std::vector<const Scenario*> scenarios() const {
    std::vector<const Scenario*> all;
    for (const auto& run : runs) {
      for (const auto& scenario : run.artifact.scenarios) all.push_back(&scenario);
    }
    return all;
  }
};

}  // namespace benchpair
