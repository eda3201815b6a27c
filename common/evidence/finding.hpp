#pragma once

// What a check has found. The judge knows what each cause weighs, and the report how to word it.

#include "common/evidence/pairing_choice.hpp"

namespace benchpair {

/// Each names the members of `Finding` that it fills.
enum class Cause {
  // Something broke.

  /// `subject` is the runner's message.
  kFailed,
  /// `subject` and `detail` are the base's checksum and the head's.
  kResultsDiffer,
  /// Of that `side`, from what it gave in the untimed pass.
  kOutputChanged,
  /// That `side` gave `found` and `expected` for the metric `subject`.
  kNotExact,
  /// On the metric `subject`; `detail` is the limit's unit.
  kLimitInOtherUnit,
  kFailedAfterCleanLockstep,

  // There is evidence against a pass.

  /// By that `objection`.
  kLockstepContradicted,
  /// The base had work for `expected` CPUs, and got `found`.
  kBaseStarved,
  /// It ticks every `found` ms.
  kClockTooCoarse,
  kSlowRuns,
  /// On that `side`, a call cost `found` here, and `expected` in the harness's own run.
  kHarnessDisagrees,
  /// Both sides may have run the same code, through the `subject`.
  kSharedPackage,
  kSharedServer,
  kHandedFile,
  kScratchFile,
  kUnwatched,

  // The samples are not what the decision asks for.

  kPartsUnderOtherProtocol,
  kNoPair,
  kUnbalanced,
  /// Each has `found` of the `expected`.
  kTooFewPairs,
  kTooFewBlocks,
  kTooFewTrialPairs,
  kTooFewSavedSamples,
  kTooFewCounts,
  /// After `found` pairs.
  kCutShort,
  kEndedByFailFast,
  kTooFewAudits,
  kMissingInSomeRuns,
  kZeroTime,
  /// The harness's own run has no figure for it.
  kNotChecked,
  /// The key `subject` is not the policy's, and `detail` has both values.
  kNotAsThePolicyAsks,

  // Something was not compared. `subject` names it.

  kGateUnmeasured,
  kExcludedButGated,
  kDropped,
  kIncomparable,
  kOutOfTime,
  kEdited,
  kScenarioMissing,
  kJobMissing,
  kJobsUnknown,

  // A part of the result never arrived.

  kInterrupted,
  kNoScenario,
  /// `found` is its number.
  kShardMissing,
  /// The artifact `subject`.
  kExpired,
  kRunCutOff,
  kRunFailedUnexplained,
  kNoResult,
  kMergeUnverified,

  // A reviewer should know, whatever the verdict. `subject` says what.

  kSettingsDiffered,
  kBenchmarkChanged,

  // Remarks.

  /// `found` of `expected` attempts, by more than `limit`.
  kAttemptsDrifted,
  /// It passed with fewer than `expected`.
  kFewCalls,
  kThreadsLost,
  kThreadsUnmeasured,
  kUnpaired,
  /// The benchmarks `subject`.
  kMostlyUntimed,
  /// The share `found` of the code.
  kLittleMoved,
  kLayoutsUndecided,
  /// The pattern `subject`.
  kIdlePattern,
  /// The benchmarks `subject`; `detail` is a quantity of the first.
  kNothingToGate,
  /// Of the quantity `subject`.
  kDirectionAssumed,
};
inline constexpr std::size_t kCauses = static_cast<std::size_t>(Cause::kDirectionAssumed) + 1;

struct Finding {
  Cause cause = Cause::kFailed;
  /// Untrusted.
  std::string subject;
  std::string detail;
  double found = 0;
  double expected = 0;
  double limit = 0;
  Side side = Side::kBase;
  std::optional<Objection> objection;

  /// It is about the estimate of that name, or else about that part, or else about all that it is
  /// listed under.
  std::string estimate;
  std::optional<std::size_t> part;
};

using Findings = std::vector<Finding>;

inline void add(Findings& findings, const Findings& more) {
  findings.insert(findings.end(), more.begin(), more.end());
}

/// A finding with two counts.
[[nodiscard]] inline Finding counted(Cause cause, std::size_t found, std::size_t expected = 0) {
  return {.cause = cause,
          .found = static_cast<double>(found),
          .expected = static_cast<double>(expected)};
}

}  // namespace benchpair
