#include "common/report/findings.hpp"

#include <fmt/format.h>

#include "common/evidence/constants.hpp"
#include "common/report/figures.hpp"
#include "common/support/inert.hpp"

namespace benchpair::report {
namespace {

std::string counting(double count, std::string_view noun) {
  return count_of(static_cast<std::size_t>(count), noun);
}

Note in_untrusted_words(std::string text) {
  return {.untrusted = std::move(text)};
}

}  // namespace

Note words_for(const Finding& finding) {
  using enum Cause;
  constexpr std::size_t kShownOfChecksum = 24;
  const std::string& subject = finding.subject;
  const double found = finding.found;
  const double expected = finding.expected;
  switch (finding.cause) {
    case kFailed:
      return in_untrusted_words(subject);
    case kResultsDiffer:
      return in_untrusted_words(fmt::format(
          "the sides computed different results: checksum '{}' on the base, '{}' on the head",
          one_line(subject, kShownOfChecksum), one_line(finding.detail, kShownOfChecksum)));
    case kOutputChanged:
      return in_untrusted_words(fmt::format(
          "the {}'s output differs from what it gave in the untimed pass", name_of(finding.side)));
    case kNotExact:
      return in_untrusted_words(
          fmt::format("the gate on {} is exact, but the {} gave {} in one run and {} in another; "
                      "make it repeatable, or remove `exact`",
                      quote(subject), name_of(finding.side), found, expected));
    case kLimitInOtherUnit:
      return in_untrusted_words(
          fmt::format("the limit on {} is {}, which that metric is not; write a bare number",
                      quote(subject), finding.detail == "B" ? "a size" : "a time"));
    case kFailedAfterCleanLockstep:
      return in_untrusted_words(
          R"(a side failed, though both had run at once before; if they can clash over a port, lock or file, set pairing = "consecutive")");

    case kLockstepContradicted:
      return {fmt::format("the sides took turns, but {}; try --pairing consecutive",
                          words_for(finding.objection.value_or(Objection{})))};
    case kBaseStarved:
      return {
          fmt::format("the base had work for {:.1f} CPUs and got {:.1f}, so lost parallelism would "
                      "not show; try a machine whose CPUs are free",
                      expected, found)};
    case kClockTooCoarse:
      return {
          fmt::format("this machine's CPU clock ticks only every {:.0f} ms, which is too coarse "
                      "for so short a run; gate wall time, or give it more work",
                      found)};
    case kSlowRuns:
      return {"look for work that only some runs do, such as a retry or a collection"};
    case kHarnessDisagrees:
      return {
          fmt::format("on the {} it takes {:.2g} times as long here as in its harness's own run, "
                      "so this may not be what "
                      "its author meant; look for state that it shares with other benchmarks, or "
                      "that grows as it runs",
                      name_of(finding.side), found / std::max(expected, kAsGoodAsZero))};
    case kSharedPackage:
      return {
          "this changes dependencies that both sides load from one place, so the change was not "
          "measured; have `install` put them into each side's own folder:",
          subject};
    case kSharedServer:
      return {
          "one server ran the head's code for both sides; start it with `service`, which gives "
          "each "
          "side its own:",
          subject};
    case kHandedFile:
      return {
          "one side reads a file that the other wrote, and so may run the other's code; keep it in "
          "the side's folder, TMPDIR or XDG_CACHE_HOME:",
          subject};
    case kScratchFile:
      return {
          "both sides write and read one file while they take turns, and so may run the other's "
          "code; keep it in the side's folder or TMPDIR, or use --pairing consecutive:",
          subject};
    case kUnwatched:
      return {
          "nothing shows that each side used its own code, as this machine allows neither tracing "
          "nor enough inotify watches for",
          subject};

    case kPartsUnderOtherProtocol:
      return {"its benchmarks have pairs of their own, which only `sequential` takes"};
    case kNoPair:
      return {"no pair was measured as declared"};
    case kUnbalanced:
      return {"the order of the sides was not balanced; run it again"};
    case kTooFewPairs:
      return {fmt::format("it has {}, and an interval needs {}; raise --budget",
                          counting(found, "pair"), expected)};
    case kTooFewBlocks:
      return {fmt::format("it has {} of the {} pairs, half in each order, that it needs", found,
                          expected)};
    case kTooFewTrialPairs:
      return {fmt::format("only {} of the {} that its trials need were measured",
                          counting(found, "pair"), expected)};
    case kTooFewSavedSamples:
      return {fmt::format("a side has {}, and an interval needs {}",
                          found == 1 ? "one sample or only a summary" : counting(found, "sample"),
                          expected)};
    case kCutShort:
      return {fmt::format(
          "the series was cut short after {}, before its rule or its budget ended it; run it again",
          counting(found, "pair"))};
    case kEndedByFailFast:
      return {"--fail-fast ended the sampling at the first regression"};
    case kTooFewAudits:
      return {"the sides took turns, and too few runs of each alone checked that; raise --budget"};
    case kMissingInSomeRuns:
      return {"not every run reported it; print it every time"};
    case kZeroTime:
      return {
          "a time of zero has no ratio: the work is too short for its clock, so give it more to "
          "do"};
    case kNotChecked:
      return {
          "its harness's own run gave no figure to check ours against; raise --budget, if that cut "
          "it short"};
    case kNotAsThePolicyAsks:
      return {"it was not measured as the policy asks, which a maintainer has to accept:",
              fmt::format("{} {}", subject, finding.detail)};

    case kTooFewCounts:
      return {fmt::format("it was counted {} of the {} times that a verdict needs", finding.found,
                          finding.expected)};
    case kGateUnmeasured:
      return {"a gated metric was not measured:", subject};
    case kExcludedButGated:
      return {"gated benchmarks were left out:", subject};
    case kDropped:
      return {fmt::format("the head drops, renames or skips {}, which a maintainer has to accept:",
                          counting(found, "gated benchmark")),
              subject};
    case kIncomparable:
      return {
          fmt::format(
              "{} could not be compared, being in units that do not convert, or not in every run:",
              counting(found, "gated benchmark")),
          subject};
    case kOutOfTime:
      return {
          fmt::format("the budget has no room for {}; raise --budget, or set `benchmarks` to skip:",
                      counting(found, "gated benchmark")),
          subject};
    case kEdited:
      return {
          "each side ran its own version of this benchmark, so they may have done different work; "
          "review the edit, and accept it"};
    case kScenarioMissing:
      return {"a scenario that the policy expects is missing:", subject};
    case kJobMissing:
      return {"this pull request changes the workflow, which no longer leaves the artifact",
              subject};
    case kJobsUnknown:
      return {
          "this pull request changes the workflow, and no earlier run shows which jobs it had; "
          "review that, and accept it"};

    case kInterrupted:
      return {"the run was interrupted, so it is incomplete and cannot pass; run it again"};
    case kNoScenario:
      return {"the artifact holds no scenario"};
    case kShardMissing:
      return {fmt::format("shard {} is missing, so the suite cannot pass", found)};
    case kExpired:
      return {"an artifact has expired:", subject};
    case kRunCutOff:
      return {
          "the run was ended early, perhaps by its time limit, so a job's result may be missing"};
    case kRunFailedUnexplained:
      return {"the run failed, and no artifact says why, so a job's result may be missing"};
    case kNoResult:
      return {"the run left no usable artifact"};
    case kMergeUnverified:
      return {
          "**Warning: merge not verified.** GitHub has no test merge of these two parents to "
          "compare with, and its comparisons do not settle it, so the measured one could hold "
          "other changes. Push again to renew it."};

    case kSettingsDiffered:
      return {"The pull request's settings differed, and the policy's were used:", subject};
    case kBenchmarkChanged:
      return {"**This pull request changed how the benchmark runs**, so review that too:", subject};

    case kAttemptsDrifted:
      return {fmt::format(
          "{} of {} attempts ({}) drifted by more than {}; try a quieter machine, or a higher "
          "--max-attempts",
          found, expected, percent(found / expected), percent(finding.limit))};
    case kFewCalls:
      return {
          fmt::format("the budget ended before {} pairs, so rare slow runs were not ruled out; a "
                      "larger --budget would",
                      expected)};
    case kThreadsLost:
    case kThreadsUnmeasured:
      return {fmt::format(
          "{}, but it ran on one CPU, so lost parallelism was not measured; --cpus measures it",
          finding.cause == kThreadsLost ? "the head works in fewer threads at once than the base"
                                        : "it works in several threads or processes at once")};
    case kUnpaired:
      return {
          "the samples are unpaired: anything that changed on the machine between the two runs "
          "looks like a change in the code"};
    case kMostlyUntimed:
      return {
          "most of the time goes to work outside the timer, so the readings are short and noisy; "
          "time more at once in:",
          subject};
    case kLittleMoved:
      return {fmt::format(
          "code layout was not ruled out: only {:.0f}% of the code moved when it was linked again, "
          "as the rest is aligned to 64 bytes or is not linked by the build",
          100 * found)};
    case kLayoutsUndecided:
      return {"code layout was not ruled out: the pairs in other layouts gave no verdict"};
    case kIdlePattern:
      return {"a pattern in `benchmarks` matches no whole name:", subject};
    case kNothingToGate:
      return {
          "what reports no time, rate or size is only shown; to gate it, say which way is better:",
          fmt::format(R"(gate = ["*", "{}:lower"] for {})", finding.detail, subject)};
    case kDirectionAssumed:
      break;
  }
  return {"less was assumed to be better; if more is, say so:",
          fmt::format("--gate '{}:higher'", subject)};
}

bool is_told_in_rows(const Finding& finding) {
  return !finding.estimate.empty() || finding.cause == Cause::kLockstepContradicted ||
         finding.cause == Cause::kBaseStarved;
}

std::string words_for(const Objection& objection) {
  using enum Objection::Kind;
  switch (objection.kind) {
    case kObstacle:
      return std::string(name_of(objection.obstacle));
    case kCoarseClock:
      return fmt::format("this machine's CPU clock ticks only every {:.0f} ms", objection.tick_ms);
    case kClash:
      return "a side failed when both ran at once";
    case kNoTimeToTry:
      return "there was no time to try lockstep";
    case kTooShort:
      return fmt::format("the timed part takes under {} ms", kShortestLockstepMs);
    case kNearLimit:
      return "a time is near its absolute limit, and the turns would add to it";
    case kEscape:
      return "a child left its process group, and would escape the turns";
    case kWaits:
      return fmt::format("the {} waits, or has work that its CPU time leaves out",
                         name_of(objection.side));
    case kUnequalWaiting:
      return "one side waits more than the other, which turns hide";
    case kUnrecordedWaiting:
      return "the lockstep pairs do not record their waiting";
    case kInflation:
      return "the turns inflate a gated number, as they do a high percentile";
    case kSlowsBoth:
      return "the turns slow both sides down, and consecutive pairs are steady";
    case kReadFasterAtFirst:
    case kReadSlowerAtFirst:
      return fmt::format("in a first try, lockstep read the head as {} than consecutive pairs did",
                         objection.kind == kReadFasterAtFirst ? "faster" : "slower");
    case kAuditDiffers:
      break;
  }
  return fmt::format("run one after the other they differed by {}, and in turns by {}",
                     percent(objection.alone), percent(objection.together));
}

std::string words_for(const PairingChoice& choice, Pairing asked) {
  const std::string against = choice.objection ? words_for(*choice.objection) : "";
  if (!choice.lockstep) return against.empty() ? "" : "consecutive pairs, because " + against;
  const std::string wall =
      choice.by_cpu ? "; wall is from " + count_of(choice.audits, "audit pair") : "";
  if (against.empty()) {
    return fmt::format(
        "lockstep, {}: the sides took turns{}{}",
        asked == Pairing::kAuto ? "because the pilot found nothing against it" : "as asked",
        choice.by_cpu ? " on one CPU, so CPU time decides, not wall time"
                      : ", and each side's times leave out the other's turns",
        wall);
  }
  if (asked != Pairing::kAuto)
    return fmt::format("lockstep was asked for, but {}; use --pairing auto{}", against, wall);
  return fmt::format(
      "lockstep, but {}, and the budget had no room to start again; use --pairing consecutive, or "
      "raise --budget{}",
      against, wall);
}

}  // namespace benchpair::report
