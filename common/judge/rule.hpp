#pragma once

// The rule, as two tables. docs/verdicts.md has the same in words.

#include "common/evidence/finding.hpp"
#include "common/support/error.hpp"

namespace benchpair {

/// In rising order of precedence.
enum class Verdict { kReportOnly, kPass, kInconclusive, kRegression, kFailure };
template <>
struct Names<Verdict> {
  static constexpr std::array kValues{"report-only", "pass", "inconclusive", "regression",
                                      "failure"};
};

/// Why an endpoint has no verdict, or why its verdict does not count.
enum class Doubt {
  /// The interval spans the threshold, or is too wide for the precision.
  kNoise,
  /// It is surely beyond the threshold, but too wide for the precision.
  kSize,
  /// The head has rare slow runs that the base lacks.
  kTail,
  /// The result depends on the side that runs first.
  kOrder,
  /// It depends on the attempts in which the machine's speed drifted.
  kDrift,
  /// A check of the measurement itself failed.
  kAudit,
  kTooFew,
  /// The sides ran different versions of the benchmark.
  kEdited
};
template <>
struct Names<Doubt> {
  static constexpr std::array kValues{"noise", "size",  "tail",    "order",
                                      "drift", "audit", "too-few", "edited"};
};

/// Of a commit.
enum class Status { kSuccess, kFailure, kError };
template <>
struct Names<Status> {
  static constexpr std::array kValues{"success", "failure", "error"};
};

/// What an estimate or a finding is a ground for. Of several, the last in this list decides, so
/// that one more can never make a result greener.
enum class Ground {
  kNothingGated,
  kWithin,
  /// Noise leaves it open, but it is estimated within the threshold, and is surely not large.
  kSlightDoubt,
  kDoubt,
  kBadSamples,
  kNotCompared,
  kMissingResult,
  kUnverified,
  kSuspicion,
  /// Beyond the threshold, though its protocol gives no verdict.
  kSurelyWorse,
  kBeyond,
  kBroken
};

struct Ruling {
  Verdict verdict;
  ExitCode exit_code;
  Status status;
  /// Whether a maintainer's acceptance of a pull request covers it in a later run.
  bool can_be_accepted;
};

[[nodiscard]] const Ruling& ruling_for(Ground ground);

struct Weight {
  Ground ground = Ground::kNothingGated;
  /// For the estimates that it keeps from passing.
  Doubt doubt = Doubt::kTooFew;
  /// It is worth a comment even on a pass.
  bool is_news = false;
  /// It is about what the sides run, which is the same in any code layout, and not about their
  /// luck.
  bool is_of_set_up = false;
};

[[nodiscard]] Weight weight_of(Cause cause);

}  // namespace benchpair
