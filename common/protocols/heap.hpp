#pragma once

// The gates on the heap. They have pairs of their own and one rule, whatever the scenario's
// protocol.

#include "common/protocols/series.hpp"

namespace benchpair {

/// For each of the scenario's metrics, the first that is of the same work: a command at one size,
/// or a benchmark. That one's heap is counted. None for a benchmark without a time.
[[nodiscard]] std::vector<std::optional<std::size_t>> heap_subjects(const Scenario& scenario);

/// Each count's figure for one call, where it has one.
[[nodiscard]] PerSide<stats::Values> figures_of(const HeapSeries& series, HeapFigure figure);

class HeapGates {
 public:
  explicit HeapGates(const Scenario& scenario);

  /// The subjects that a gate selects, each with the figures that are gated.
  [[nodiscard]] const std::map<std::size_t, std::vector<HeapFigure>>& subjects() const {
    return subjects_;
  }
  /// The names of the gates that select none.
  [[nodiscard]] const Strings& idle() const { return idle_; }

  /// A scenario with the figures as its metrics, and the counts as its pairs.
  [[nodiscard]] Scenario view_of(const HeapSeries& series) const;
  /// Their intervals hold whenever they are looked at, so a series may end after any pair.
  [[nodiscard]] std::vector<Estimate> estimates(const HeapSeries& series) const;
  /// With fewer, it cannot decide.
  [[nodiscard]] std::size_t fewest_pairs(const Estimate& estimate) const;

 private:
  [[nodiscard]] Scenario empty_view(std::size_t subject) const;

  const Scenario& scenario_;
  Decision decision_;
  std::map<std::size_t, std::vector<HeapFigure>> subjects_;
  Strings idle_;
  double alpha_ = 0;
};

}  // namespace benchpair
