#pragma once

// Which benchmarks a side has, and what follows where the sides differ.

#include <set>

#include "common/formats/results.hpp"

namespace benchpair::formats {

struct Catalog {
  /// Each one that runs, with what a gate could select it by, where that is known.
  std::map<std::string, Strings> benchmarks;
  std::set<std::string> skipped;
};

[[nodiscard]] Catalog catalog_of(const Results& results);

/// Records in the scenario what only one side has, or skips: benchmarks, and their quantities.
void list_unmatched(const PerSide<Catalog>& catalogs, Scenario& scenario);
/// Records that a metric cannot be compared.
void list_incomparable(const Metric& metric, Scenario& scenario);

}  // namespace benchpair::formats
