#pragma once

#include <functional>
#include <memory>

#include "runner/sampling/ledger.hpp"
#include "runner/sampling/sampler.hpp"

namespace benchpair {

/// A scenario that is to be measured.
struct Task {
  Scenario* record = nullptr;
  std::uint64_t seed = 0;
  bool budget_stretches = true;
  /// Called when the scenario's turn comes. It may throw RunError.
  std::function<std::shared_ptr<Sampler>()> make_sampler;
  /// Goes before the scenario's name in the progress line.
  std::string activity = "measuring";
};

enum class Failure {
  kNone,
  /// A side's process failed the first time that it was tried.
  kSideAtOnce,
  kOther
};

/// Collects each scenario's pairs as its protocol declares, then gives the budget that sequential
/// scenarios left over to those still open. A RunError ends only its own scenario, as a failure.
/// Returns how each task ended.
std::vector<Failure> collect(const std::vector<Task>& tasks, Ledger& ledger);

}  // namespace benchpair
