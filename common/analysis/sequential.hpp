#pragma once

#include "common/analysis/series.hpp"

namespace benchpair {

/// When the stopping rule is consulted. The runner and the analyzer both follow it pair by pair.
class Looks {
 public:
  explicit Looks(const SequentialRules& rules) : rules_(rules) {}

  /// Whether there is a look after this many pairs, which took `seconds` with all the others.
  [[nodiscard]] bool is_due(std::size_t pairs, double seconds);
  /// The budget or the most pairs were reached, so the bounds alone decide.
  [[nodiscard]] bool is_spent() const { return is_spent_; }

 private:
  SequentialRules rules_;
  bool is_spent_ = false;
};

/// The pairs that a scenario needs before it can have any interval.
[[nodiscard]] std::size_t fewest_pairs(const Scenario& scenario, const Series& series);

/// Judges the series as it stands, and tells whether sampling stops here.
[[nodiscard]] bool stops_after(const Scenario& scenario, const Series& series,
                               bool budget_is_spent);

/// Replays the stopping rule, and judges the series at its first stopping point. `all` is every
/// pair of the scenario, whose time counts against the budget, and which `series` points into.
void analyze_sequential(const Scenario& scenario, std::span<const Pair> all, const Series& series,
                        ScenarioResult& result);

}  // namespace benchpair
