#pragma once

#include "common/judge/result.hpp"

namespace benchpair::history {

/// A ratio and the half-width of its interval, as logs. Independent ones add, widths in quadrature.
struct Change {
  double log_ratio = 0;
  double half_width = 0;

  [[nodiscard]] Change plus(const Change& other) const {
    return {log_ratio + other.log_ratio, std::hypot(half_width, other.half_width)};
  }
};

/// What one run read for one metric.
struct Step {
  std::string file;
  std::string created_at;
  std::string commit;
  PerSide<std::string> trees;
  Verdict verdict = Verdict::kReportOnly;
  double threshold = 0;
  Change change;
  /// From the start of its chain.
  Change total;
};

/// Steps that each passed, and together are a slowdown.
struct Creep {
  std::size_t first = 0;
  std::size_t count = 0;
  Change change;
};

/// Runs of which each measured from where the one before ended.
struct Chain {
  std::vector<Step> steps;
  std::optional<Creep> creep;
};

struct Trend {
  std::string scenario;
  std::string metric;
  std::string unit;
  MetricKind measures = MetricKind::kCount;
  Direction better = Direction::kLower;
  /// Between two chains is a gap, over which nothing is known.
  std::vector<Chain> chains;
  /// Runs that a later one repeated, or that led nowhere, as an unmerged pull request does.
  std::size_t side_runs = 0;
};

struct History {
  std::vector<Trend> trends;
  /// Why each file that could not be used was skipped.
  Strings skipped;
};

/// From artifacts and folders of them. Throws InputError when none can be read.
[[nodiscard]] History read_history(const Strings& paths);

/// Fills the trend's chains.
void chain_steps(std::vector<Step> steps, Trend& trend);

}  // namespace benchpair::history
