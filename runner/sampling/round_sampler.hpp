#pragma once

#include <functional>

#include "common/protocols/rounds.hpp"
#include "common/stats/random.hpp"
#include "runner/sampling/ledger.hpp"
#include "runner/sampling/sampler.hpp"

namespace benchpair {

/// Makes each pair that a protocol asks for a round over the code layouts. The protocol's record is
/// the view of `Rounds`, and the real pairs go to the raw one.
class RoundSampler : public Sampler {
 public:
  /// Puts a layout in place on both sides; zero is the plain build. Throws RunError.
  using Select = std::function<void(std::size_t)>;

  /// `inner` has been started. Without shifts in `raw`, a round is one plain pair.
  RoundSampler(Sampler& inner, Scenario& raw, std::vector<std::size_t> parts, Select select,
               Ledger& ledger, std::uint64_t seed);

  void start(Scenario& view) override { rounds_.declare(view); }
  [[nodiscard]] bool shares_processes() const override { return inner_.shares_processes(); }
  void sample(Scenario& view, Batch batch) override;
  /// The sum of the raw pairs' times, so that a replay finds the budget as spent as the run did.
  [[nodiscard]] double now() const override { return clock_; }

 private:
  /// Adds a raw pair to each of the `rounds`, which are in the order of the batch.
  void take(Batch batch, std::size_t layout, std::vector<Series>& rounds);

  Sampler& inner_;
  Scenario& raw_;
  Rounds rounds_;
  Select select_;
  Ledger& ledger_;
  stats::Random order_;
  double clock_ = 0;
};

}  // namespace benchpair
