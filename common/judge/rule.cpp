#include "common/judge/rule.hpp"

namespace benchpair {

const Ruling& ruling_for(Ground ground) {
  // clang-format off
  static constexpr std::array<Ruling, static_cast<std::size_t>(Ground::kBroken) + 1> kRulings{{
      /* kNothingGated  */ {Verdict::kReportOnly,   kExitPass,         Status::kSuccess, true},
      /* kWithin        */ {Verdict::kPass,         kExitPass,         Status::kSuccess, true},
      /* kSlightDoubt   */ {Verdict::kInconclusive, kExitInconclusive, Status::kSuccess, true},
      /* kDoubt         */ {Verdict::kInconclusive, kExitInconclusive, Status::kFailure, true},
      /* kBadSamples    */ {Verdict::kInconclusive, kExitInconclusive, Status::kError,   true},
      /* kNotCompared   */ {Verdict::kInconclusive, kExitInconclusive, Status::kError,   true},
      /* kMissingResult */ {Verdict::kInconclusive, kExitInconclusive, Status::kError,   false},
      /* kUnverified    */ {Verdict::kInconclusive, kExitInconclusive, Status::kError,   false},
      /* kSuspicion     */ {Verdict::kInconclusive, kExitInconclusive, Status::kFailure, true},
      /* kSurelyWorse   */ {Verdict::kInconclusive, kExitInconclusive, Status::kFailure, true},
      /* kBeyond        */ {Verdict::kRegression,   kExitRegression,   Status::kFailure, true},
      /* kBroken        */ {Verdict::kFailure,      kExitFailure,      Status::kError,   false}}};
  // clang-format on
  return kRulings.at(static_cast<std::size_t>(ground));
}

Weight weight_of(Cause cause) {
  using enum Cause;
  switch (cause) {
    case kFailed:
    case kResultsDiffer:
    case kOutputChanged:
    case kNotExact:
    case kLimitInOtherUnit:
    case kFailedAfterCleanLockstep:
      return {Ground::kBroken};
    case kLockstepContradicted:
    case kBaseStarved:
    case kClockTooCoarse:
      return {Ground::kSuspicion, Doubt::kAudit};
    case kHarnessDisagrees:
    case kSharedPackage:
    case kSharedServer:
    case kHandedFile:
    case kScratchFile:
    case kUnwatched:
      return {.ground = Ground::kSuspicion, .doubt = Doubt::kAudit, .is_of_set_up = true};
    case kSlowRuns:
      return {Ground::kSuspicion, Doubt::kTail};
    case kMergeUnverified:
      return {Ground::kUnverified};
    case kInterrupted:
    case kNoScenario:
    case kShardMissing:
    case kExpired:
    case kRunCutOff:
    case kRunFailedUnexplained:
    case kNoResult:
      return {Ground::kMissingResult};
    case kGateUnmeasured:
    case kExcludedButGated:
    case kDropped:
    case kIncomparable:
    case kOutOfTime:
    case kScenarioMissing:
    case kJobMissing:
    case kJobsUnknown:
      return {Ground::kNotCompared, Doubt::kEdited};
    case kEdited:
      return {.ground = Ground::kNotCompared, .doubt = Doubt::kEdited, .is_of_set_up = true};
    case kPartsUnderOtherProtocol:
    case kNoPair:
    case kUnbalanced:
    case kTooFewPairs:
    case kTooFewBlocks:
    case kTooFewTrialPairs:
    case kTooFewSavedSamples:
    case kTooFewCounts:
    case kCutShort:
    case kEndedByFailFast:
    case kTooFewAudits:
    case kMissingInSomeRuns:
    case kZeroTime:
    case kNotChecked:
    case kNotAsThePolicyAsks:
      return {Ground::kBadSamples};
    case kSettingsDiffered:
    case kBenchmarkChanged:
      return {.is_news = true};
    case kAttemptsDrifted:
    case kFewCalls:
    case kThreadsLost:
    case kThreadsUnmeasured:
    case kUnpaired:
    case kMostlyUntimed:
    case kLittleMoved:
    case kLayoutsUndecided:
    case kIdlePattern:
    case kNothingToGate:
    case kDirectionAssumed:
      break;
  }
  return {};
}

}  // namespace benchpair
