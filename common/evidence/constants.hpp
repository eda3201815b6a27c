#pragma once

// Every constant that decides a verdict, with its reason. What a suite may set, or what is declared
// with the samples, has its default in common/artifact/decision.hpp.

#include <cstddef>

namespace benchpair {

// Numbers.

/// Smaller values count as zero, so that every ratio is finite.
inline constexpr double kAsGoodAsZero = 1e-30;
/// A change of exactly the threshold is within it, whichever way it was rounded.
inline constexpr double kRoundingError = 1e-12;
/// Resamples times the values resampled that one analysis may spend: a few seconds' worth.
inline constexpr double kFullEffort = 2e9;
/// With fewer, a 95% bound would rest on a few dozen of them.
inline constexpr int kFewestResamples = 1000;

// The status.

/// How far past its threshold a result that noise left open may reach, and still be let through.
/// At the default that is 15% slower in all, which users notice and a rerun would seldom clear.
inline constexpr double kLargeExcess = 0.10;

// The mean.

/// A run that is further than this from the usual one counts as this far in the mean's error, and
/// in full in the mean. Otherwise hiccups on both sides would keep every pass back.
inline constexpr double kHiccup = 0.25;
/// A few pairs tend to miss the slow end of lopsided noise. So the mean's bound counts one more
/// run, this many median deviations slower than the usual one.
inline constexpr double kUnseenRun = 10;
/// One-sided. It is high because the bound is looked at after every couple of pairs.
inline constexpr double kMeanConfidence = 0.998;
/// Runs this far from the usual one are no ordinary noise, so it matters which side has them.
inline constexpr double kSlowRun = 0.10;

// Sample sizes.

/// Enough to see most values that are declared exact and do vary.
inline constexpr std::size_t kExactPairs = 4;
/// With fewer saved samples, the spread around their median is anybody's guess.
inline constexpr std::size_t kFewestSavedSamples = 5;

// The pilot of lockstep.

/// Noise seldom raises one suspicion four times in a row.
inline constexpr std::size_t kMostPilotRounds = 4;
/// A third of a command's default budget.
inline constexpr double kLongestPilotSeconds = 10;
/// A shorter timed part has too few turns in it.
inline constexpr double kShortestLockstepMs = 10;
/// Lockstep adds up to a third to a time, and one pair may be off by half.
inline constexpr double kFactorNearLimit = 2;
/// As shares of the timed part. About half of a wait falls in the side's own turns, so these hide
/// a tenth of a change, and 1% of the time.
inline constexpr double kMostWaiting = 0.05;
inline constexpr double kMostUnequalWaiting = 0.005;
/// A virtual machine stalls a process for less than this now and then, to fetch a page.
inline constexpr double kPlainWaiting = 0.1;
/// Waiting is counted in whole turns, so one pair cannot show less than this.
inline constexpr double kOneTurnMs = 0.75;
/// A number that takes in the other side's turns doubles, and shared caches cost a third at most.
inline constexpr double kMostInflation = 1.7;
/// Sides that share the branch predictor and the caches may both be slower than in their harness.
/// That is put up with, unless consecutive pairs repeat so well that lockstep gains nothing.
inline constexpr double kMostSlowingOfBoth = 1.1;
inline constexpr double kSteadyWithoutLockstep = 1.05;
/// One pair is too noisy to show that the two pairings differ by less than this share of the time,
/// or by less than this share of the change.
inline constexpr double kPilotTolerance = 0.1;
inline constexpr double kPilotToleranceOfChange = 0.15;

// The audit of lockstep.

/// It then costs an eighth more time.
inline constexpr std::size_t kPairsPerAudit = 8;
/// With this many, their count on one side of lockstep's reading can contradict it.
inline constexpr std::size_t kFullAudit = 12;
/// The switches and the shared caches may move a reading by this much, or this share of the change.
inline constexpr double kAuditTolerance = 0.01;
inline constexpr double kAuditToleranceOfChange = 0.1;
/// A contradiction throws the lockstep pairs away, so each test of them must seldom be wrong.
inline constexpr double kFalseDissent = 0.02;
inline constexpr double kFalseExclusion = 0.01;
inline constexpr double kFalseUnequalWaiting = 0.05;
/// The spread of the waiting needs a few pairs.
inline constexpr std::size_t kFewestPairsForWaiting = 4;

// Parallel programs, in threads that could run at once.

/// A runtime's compiler and collector threads alone seldom reach the second.
inline constexpr double kSomeParallelism = 1.2;
inline constexpr double kRealParallelism = 1.5;
/// The count of one program varies by about a tenth from run to run.
inline constexpr double kLeastThreadsKept = 0.85;
/// A base that gets less of the CPUs that it has work for hides what the head lost.
inline constexpr double kLeastCpusGranted = 0.8;

// The harness's own figure.

/// The nearest two of several figures are no further apart by noise alone, even on a machine whose
/// speed changes by half.
inline constexpr double kMostHarnessGap = 1.5;
/// For the pairs, which may come minutes after the harness's run, if our figure agreed at the time.
inline constexpr double kMostHarnessGapLater = 2;

// Benchmarks that are not reached.

/// A spot check ends once its median, or this many of its pairs, are within the threshold. Where
/// one short pair is off by 12%, the same code then looks slower one time in fifty, and 20% more
/// work four times in five.
inline constexpr std::ptrdiff_t kSpotPairsToClear = 2;
inline constexpr std::size_t kMostSpotPairs = 6;
/// Of the fewest that give an interval. Time is not spent on proving that the same code is the
/// same.
inline constexpr std::size_t kMostPairsUnreached = 2;

// Code layouts.

/// Luck may hide a regression too. So this many parts are sampled over layouts whatever they show,
/// if the pairs that a pass takes there fit in one more budget.
inline constexpr std::size_t kFewParts = 5;
inline constexpr double kPairsOverLayouts = 64;
/// Layout has been seen to double a time, and this is twice as much.
inline constexpr double kBeyondAnyLayout = 4;
/// With less of the code moved, the hot part may well be what stayed.
inline constexpr double kEnoughMoved = 0.9;

}  // namespace benchpair
