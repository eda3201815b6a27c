#pragma once

#include "common/artifact/artifact.hpp"
#include "common/support/clock.hpp"
#include "common/support/error.hpp"

namespace benchpair {

/// One side broke. The message's first line is the cause; further lines are for the log alone.
class SideFailure : public RunError {
 public:
  SideFailure(Side side, std::string_view what) : RunError("the {} {}", name_of(side), what) {}
};

/// So many parts are prepared for the first verdicts.
inline constexpr std::size_t kFirstGroup = 4;

/// One pair; or, where parts share processes, pairs that differ only in their part.
using Batch = std::span<Pair* const>;

/// Takes the samples of one scenario. Protocols know nothing else about processes.
class Sampler {
 public:
  Sampler() = default;
  Sampler(const Sampler&) = delete;
  Sampler& operator=(const Sampler&) = delete;
  virtual ~Sampler() = default;

  /// Whatever comes once, untimed, before the first pair. Where the record `stops_by_part`,
  /// this may name its parts.
  virtual void start(Scenario& /*record*/) {}

  /// Until then, a part can have only a spot check.
  [[nodiscard]] virtual bool is_prepared(std::size_t /*part*/) const { return true; }
  /// Prepares as many of those parts as it can in that time.
  virtual void prepare(const std::vector<std::size_t>& /*parts*/, double /*seconds*/) {}

  /// After its pairs: takes untimed figures again where they would speak against those.
  virtual void review(Scenario& /*record*/) {}
  /// Whether several parts are cheaper to sample together, as one process runs them all.
  [[nodiscard]] virtual bool shares_processes() const { return false; }

  /// Fills in the pairs' samples, in the order and pairing that they state; the head's alone for an
  /// added scenario. It may add metrics to the record. Throws RunError.
  virtual void sample(Scenario& record, Batch batch) = 0;

  /// Seconds on a steady clock, which stands still during a build.
  [[nodiscard]] virtual double now() const { return seconds_since({}); }
};

/// Throws RunError if a pair shows that the sides computed different results.
void require_same_results(const Scenario& record, Batch batch);

/// The sides that run in a pair, in order.
[[nodiscard]] inline std::vector<Side> order_of(const Scenario& record, const Pair& pair) {
  if (record.added) return {Side::kHead};
  return {pair.first, other(pair.first)};
}

}  // namespace benchpair
