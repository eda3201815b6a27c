#include "common/formats/catalog.hpp"

#include <algorithm>

#include "common/artifact/gates.hpp"
#include "common/support/inert.hpp"

namespace benchpair::formats {
namespace {

Strings selectors_of(const Metric& metric) {
  return metric.stands_for_time ? Strings{metric.quantity, "time"} : Strings{metric.quantity};
}

/// The first word on it stands, as that is from the sides' own benchmark files.
void list_as(Presence presence, const std::string& name, const Strings& quantities,
             Scenario& scenario) {
  Benchmark& benchmark = scenario.benchmarks.named(valid_utf8(name));
  if (benchmark.presence != Presence::kBoth) return;
  benchmark.presence = presence;
  benchmark.quantities = quantities;
}

void list_quantities(const std::string& name, const PerSide<Strings>& quantities,
                     Scenario& scenario) {
  if (rule_for(scenario.decision, name).treatment != Treatment::kGate) return;
  if (quantities.base.empty() || quantities.head.empty()) return;
  if (std::ranges::find_first_of(quantities.base, quantities.head) == quantities.base.end())
    return list_as(Presence::kIncomparable, name, quantities.base, scenario);
  for (const Side side : kSides) {
    for (const auto& quantity : quantities[side]) {
      if (std::ranges::count(quantities[other(side)], quantity) == 0)
        list_as(side == Side::kBase ? Presence::kRemoved : Presence::kAdded, name + ' ' + quantity,
                {quantity}, scenario);
    }
  }
}

}  // namespace

Catalog catalog_of(const Results& results) {
  Catalog catalog{.skipped = results.skipped()};
  for (const auto& observed : results.series())
    std::ranges::move(selectors_of(observed.metric),
                      std::back_inserter(catalog.benchmarks[observed.benchmark]));
  return catalog;
}

void list_unmatched(const PerSide<Catalog>& catalogs, Scenario& scenario) {
  const auto& [base, head] = catalogs;
  for (const auto& [name, quantities] : base.benchmarks) {
    if (head.benchmarks.contains(name)) {
      list_quantities(name, {quantities, head.benchmarks.at(name)}, scenario);
    } else {
      list_as(head.skipped.contains(name) ? Presence::kSkippedByHead : Presence::kRemoved, name,
              quantities, scenario);
    }
  }
  for (const Side side : kSides) {
    for (const auto& name : catalogs[side].skipped) list_as(Presence::kSkipped, name, {}, scenario);
  }
  for (const auto& [name, quantities] : head.benchmarks) {
    if (!base.benchmarks.contains(name)) list_as(Presence::kAdded, name, quantities, scenario);
  }
}

void list_incomparable(const Metric& metric, Scenario& scenario) {
  list_as(Presence::kIncomparable, metric.name, selectors_of(metric), scenario);
}

}  // namespace benchpair::formats
