#pragma once

// The one result of an analysis, for every protocol and every report format.

#include "common/artifact/artifact.hpp"
#include "common/stats/summary.hpp"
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
  kTooFew
};
template <>
struct Names<Doubt> {
  static constexpr std::array kValues{"noise", "size",  "tail",   "order",
                                      "drift", "audit", "too-few"};
};

/// `kLimit` holds the head's own value against a gate's `max` or `min`.
enum class Kind { kRatio, kSlope, kGrowth, kLimit };
template <>
struct Names<Kind> {
  static constexpr std::array kValues{"ratio", "slope", "growth", "limit"};
};

/// Where a report puts a note. Only what a reader can act on is in view.
enum class Shown {
  kAlways,
  /// In view if noise kept a verdict back, and otherwise in the details.
  kWithNoise,
  kInDetails
};

/// A remark in our own words, followed by text that came from a user or an artifact. They are kept
/// apart so that each report format can make the second part inert.
struct Note {
  std::string text;
  std::string untrusted;
  Shown shown = Shown::kAlways;
};

/// In ms, for one call of the benchmark.
struct FunctionTime {
  /// With the library functions that it calls.
  double self = 0;
  double total = 0;
};

/// A function whose time surely grew. Its names are untrusted.
struct Growth {
  Function function;
  PerSide<FunctionTime> sides;
  double ms = 0;
  /// Of the slowdown.
  double share = 0;
  /// It was never seen on the base; and the function, if any, that the base had in its place.
  bool added = false;
  std::string replaces;
  /// Most of it is in this library function; or, for the kernel and waiting, below this caller.
  std::string via;
};

struct Explanation {
  /// Of each side.
  std::size_t runs = 0;
  PerSide<double> total_ms;
  /// The largest first.
  std::vector<Growth> functions;
};

struct Endpoint {
  std::string name;
  Kind kind = Kind::kRatio;
  /// Index of the metric that a ratio is of; for a slope or a growth, of its largest size.
  std::size_t metric = 0;
  /// Index of the metric that it answers for: in lockstep, CPU time answers for wall time, and the
  /// audit's wall time for nothing. None for a slope or a growth.
  std::optional<std::size_t> stands_for;
  /// Of its metric. It is the name too, unless that names a benchmark.
  std::string quantity;
  std::string unit;
  Direction better = Direction::kLower;
  std::string group;
  std::optional<double> size;
  bool gated = false;
  /// Its values do not vary, so its verdict took no statistics.
  bool exact = false;
  Verdict verdict = Verdict::kReportOnly;
  /// Head over base; the change in slope; the head's factor per doubling; or the head's value.
  std::optional<double> estimate;
  std::optional<stats::Interval> interval;
  /// The threshold on the scale of the estimate.
  std::optional<double> limit;
  PerSide<std::optional<stats::Summary>> sides;
  /// Those that entered its estimate, and how they ran.
  std::size_t pairs = 0;
  bool lockstep = false;
  std::size_t layouts = 1;
  /// Of the plain build, where the estimate is from the layouts that were sampled after it.
  std::optional<double> plain_estimate;

  std::optional<double> trial_cv;
  std::optional<double> trial_sd;
  std::optional<bool> stable;

  // On the log scale.
  std::optional<double> sd;
  std::optional<double> half_width;
  std::optional<double> order_effect;

  /// What would probably decide: under `blocks`, and in seconds under `sequential`.
  std::optional<std::uint64_t> blocks_needed;
  std::optional<double> budget_needed;
  /// Set by `raise_doubt` alone.
  std::optional<Doubt> doubt;
  /// Why the verdict is what it is, and what to try. Never holds text from an artifact.
  std::string reason;
  std::optional<Explanation> explanation;
};

/// The same analysis with the drifted attempts put back.
struct Sensitivity {
  Verdict verdict = Verdict::kInconclusive;
  std::size_t pairs = 0;
  std::vector<Endpoint> endpoints;
};

struct CorpusResult {
  std::string speed = "inconclusive";
  std::string equivalence = "inconclusive";
  double equivalence_margin = 0;
  std::optional<stats::Interval> interval90;
  std::size_t replicates = 0;
  CorpusCheck check;
};

struct ScenarioResult {
  std::string name;
  PerSide<std::string> commands;
  /// The artifact's name, where several are reported together.
  std::string source;
  Verdict verdict = Verdict::kReportOnly;
  Protocol protocol = Protocol::kBlocks;
  /// For metrics without one of their own.
  double threshold = 0;
  /// Those that entered the estimate; with several benchmarks, the most that any had.
  std::size_t pairs = 0;
  /// Of half of its benchmarks, at least.
  bool lockstep = false;
  std::string pairing_reason;
  /// The most that any of its endpoints is from.
  std::size_t layouts = 1;
  bool added = false;
  /// Its verdict gives no exit code, unless it is a failure.
  bool report_only = false;
  /// Untrusted.
  std::string failure;
  /// False when the samples are too few, cut short, or not collected as the decision requires.
  bool sampled_as_declared = true;
  std::vector<Note> notes;
  std::vector<Endpoint> endpoints;
  std::optional<int> resamples;
  std::optional<std::size_t> degenerate_resamples;
  std::size_t rejected_attempts = 0;
  std::optional<Sensitivity> sensitivity;
  std::optional<CorpusResult> corpus;
  std::map<std::string, Strings> unmatched;
  /// Over a framework's gated benchmarks that both sides have.
  std::optional<double> geometric_mean;

  /// The name under which a gate selects the endpoint.
  [[nodiscard]] const std::string& declared_name(const Endpoint& endpoint) const {
    const auto declared = std::ranges::find(endpoints, endpoint.stands_for, &Endpoint::metric);
    return declared != endpoints.end() ? declared->name : endpoint.name;
  }

  /// Records that the samples cannot support a pass.
  void fall_short(Note why) {
    sampled_as_declared = false;
    notes.push_back(std::move(why));
  }
};

struct Analysis {
  Verdict verdict = Verdict::kReportOnly;
  /// False when the run as a whole was interrupted, or lacks a part.
  bool complete = true;
  /// Untrusted: why no scenario could run.
  Strings failures;
  std::vector<Note> warnings;
  std::vector<ScenarioResult> scenarios;

  /// Records that a part is missing, which is never a pass.
  void lack(Note what) {
    complete = false;
    warnings.push_back(std::move(what));
    conclude();
  }

  /// With `report_only`, as if every scenario were.
  [[nodiscard]] ExitCode exit_code(bool report_only = false) const {
    if (verdict == Verdict::kFailure) return kExitFailure;
    if (report_only) return kExitPass;
    Verdict counted = complete ? Verdict::kPass : Verdict::kInconclusive;
    for (const auto& scenario : scenarios) {
      if (!scenario.report_only) counted = std::max(counted, scenario.verdict);
    }
    if (counted == Verdict::kRegression) return kExitRegression;
    return counted == Verdict::kInconclusive ? kExitInconclusive : kExitPass;
  }

  /// Sets the verdict from its parts.
  void conclude() {
    verdict = complete ? Verdict::kReportOnly : Verdict::kInconclusive;
    for (const auto& scenario : scenarios) verdict = std::max(verdict, scenario.verdict);
    if (!failures.empty()) verdict = Verdict::kFailure;
  }
};

}  // namespace benchpair
