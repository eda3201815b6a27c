#pragma once

// The stopping rule of `sequential`. The runner follows it as the pairs come, and the analyzer
// follows it again over the artifact.

#include "common/analysis/benchmark.hpp"
#include "common/analysis/block_table.hpp"

namespace benchpair {

/// Each gated endpoint's share of the suite's error rate.
[[nodiscard]] double error_share(const Scenario& scenario);

/// The fewest pairs that give a verdict, at that share.
[[nodiscard]] std::size_t fewest_for_verdict(const Scenario& scenario, double alpha);

/// One benchmark's way to its verdicts, under one pairing. Each gated endpoint keeps the verdict of
/// its first stopping point.
class Stopping {
 public:
  Stopping(const Benchmark& benchmark, bool lockstep, double alpha);

  /// Takes the looks that are due in the pairs that the benchmark has gained.
  void follow();

  [[nodiscard]] std::size_t fewest_pairs() const { return fewest_pairs_; }
  /// Every endpoint has stopped, or the series is as long as it may be.
  [[nodiscard]] bool is_done() const;
  /// Once the budget is spent, the bounds alone decide. Whether they would, for every endpoint.
  [[nodiscard]] bool bounds_decide() const;
  [[nodiscard]] bool has_regression() const;

  /// The endpoints and the verdict. Returns the pairs that they are from. `seconds` is what the
  /// whole scenario had.
  Series write_to(ScenarioResult& result, bool budget_is_spent, double seconds) const;

 private:
  struct Look {
    Verdict verdict = Verdict::kInconclusive;
    /// More pairs will not change it.
    bool is_final = false;
    /// The head's rare slow runs stand in the way of a pass; and they are surely no accident.
    bool suspects_tail = false;
    bool has_worse_tail = false;
    /// It passes without the calls that rule out rare slow ones.
    bool is_early = false;
  };
  struct Stop {
    std::size_t pairs = 0;
    Look look;
  };

  [[nodiscard]] const Scenario& judged() const { return view_ ? *view_ : *benchmark_.scenario; }
  [[nodiscard]] Look look_at(const BlockColumn& column, std::size_t pairs,
                             bool budget_is_spent) const;
  void weigh_tail(const Endpoint& endpoint, const stats::Values& changes, bool budget_is_spent,
                  Look& look) const;
  [[nodiscard]] bool has_enough_calls(const Endpoint& endpoint, std::size_t pairs) const;
  /// Where the endpoint stopped, or else how it stands.
  [[nodiscard]] Stop stop_of(const BlockColumn& column, bool budget_is_spent) const;

  const Benchmark& benchmark_;
  const SequentialRules& rules_;
  bool lockstep_;
  double alpha_;
  std::size_t fewest_pairs_;
  std::optional<Scenario> view_;
  Series series_;
  std::vector<BlockColumn> table_;
  /// By the endpoint's name.
  std::map<std::string, Stop> stops_;
};

}  // namespace benchpair
