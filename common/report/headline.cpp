#include "common/report/headline.hpp"

#include <algorithm>
#include <cmath>

#include "common/report/figures.hpp"
#include "common/report/growth.hpp"
#include "common/report/phrases.hpp"

namespace benchpair::report {
namespace {

class Headline {
 public:
  Headline(const Analysis& analysis, const Inert& inert)
      : analysis_(analysis), inert_(inert), rows_(rows_of(analysis)) {}

  [[nodiscard]] std::string text() const {
    switch (analysis_.verdict) {
      case Verdict::kFailure:
        return failure();
      case Verdict::kRegression:
        return regression();
      case Verdict::kInconclusive:
        return doubt();
      case Verdict::kPass:
        return pass();
      case Verdict::kReportOnly:
        break;
    }
    return report_only();
  }

 private:
  [[nodiscard]] std::string name(std::string_view untrusted) const {
    return inert_ ? inert_(untrusted) : "a benchmark";
  }

  [[nodiscard]] std::vector<Row> of_rank(Rank rank) const {
    std::vector<Row> found;
    std::ranges::copy_if(rows_, std::back_inserter(found),
                         [&](const Row& row) { return row.rank == rank; });
    return found;
  }

  /// "a is 31% slower and b is 12% slower"; of more, the first and a count.
  [[nodiscard]] std::string claims(const std::vector<Row>& rows, std::string_view did) const {
    const auto said = [&](const Row& row) {
      return name(row.subject) + ' ' + claim(*row.endpoint);
    };
    if (rows.size() == 1) return said(rows[0]);
    if (rows.size() == 2 && inert_ && bar(*rows[0].endpoint) == bar(*rows[1].endpoint))
      return said(rows[0]) + " and " + said(rows[1]);
    return fmt::format("{}, and {} more {}", said(rows[0]), rows.size() - 1, did);
  }

  [[nodiscard]] std::string failure() const {
    const auto& scenarios = analysis_.scenarios;
    const auto count = std::ranges::count(scenarios, Verdict::kFailure, &ScenarioResult::verdict);
    if (count == 0 || !failures(analysis_.findings).empty())
      return "Failure: the benchmark could not run";
    const auto first = std::ranges::find(scenarios, Verdict::kFailure, &ScenarioResult::verdict);
    const std::vector<Row> worse = of_rank(Rank::kRegression);
    return fmt::format("Failure: {}{} could not be measured{}", name(title(*first)),
                       count > 1 ? fmt::format(" and {} more", count - 1) : "",
                       worse.empty() ? "" : "; " + with_bar(worse));
  }

  [[nodiscard]] std::string with_bar(const std::vector<Row>& worse) const {
    const Endpoint& first = *worse.front().endpoint;
    return claims(worse, "got worse") + (first.kind == Kind::kLimit ? "" : " (" + bar(first) + ')');
  }

  [[nodiscard]] std::string regression() const {
    const std::vector<Row> worse = of_rank(Rank::kRegression);
    if (worse.empty()) return "Regression";
    const auto& explanation = worse.front().endpoint->explanation;
    // Of several benchmarks, nobody could tell whose it is.
    const bool is_one_work = std::ranges::all_of(worse, [&](const Row& row) {
      return row.scenario == worse.front().scenario &&
             row.endpoint->part == worse.front().endpoint->part;
    });
    const Strings why =
        explanation && inert_ && is_one_work ? heap_sentences(*explanation, inert_) : Strings();
    return "Regression: " + with_bar(worse) + (why.empty() ? "" : "; " + why.front());
  }

  [[nodiscard]] std::string doubt() const {
    if (const std::vector<Row> worse = of_rank(Rank::kSurelyWorse); !worse.empty()) {
      return fmt::format("Surely {}: {}",
                         worse[0].endpoint->measures == MetricKind::kTime ? "slower" : "worse",
                         with_bar(worse));
    }
    for (const auto& finding : analysis_.findings) {
      if (finding.cause == Cause::kMergeUnverified)
        return "Cannot tell: the merge was not verified";
      if (weight_of(finding.cause).ground > Ground::kWithin)
        return "Cannot tell: a part of the run is missing";
    }
    if (std::string gone = not_compared(); !gone.empty()) return gone;
    const std::vector<Row> open = of_rank(Rank::kDoubt);
    if (open.empty()) {
      return std::ranges::count(analysis_.scenarios, Ground::kSuspicion, &ScenarioResult::ground) >
                     0
                 ? "Cannot tell: a check speaks against the readings"
                 : "Cannot tell: there are too few samples to judge";
    }
    const Row& worst = *std::ranges::max_element(open, {}, worst_case);
    const std::string known = what_is_known(*worst.endpoint);
    const std::string limit = bar(*worst.endpoint);
    const std::string ending = limit.empty() ? "" : " (" + limit + ")";
    const std::string more = open.size() > 1 ? fmt::format(" and {} more", open.size() - 1) : "";
    if (worst.endpoint->doubt == Doubt::kEdited)
      return fmt::format("Cannot tell: the sides ran different versions of {}{}",
                         name(worst.subject), more);
    if (known.empty())
      return fmt::format("Cannot tell whether {}{} got worse{}", name(worst.subject), more, ending);
    const bool has_tail = is_open_by_its_mean(*worst.endpoint);
    return fmt::format("Cannot tell{}: {} {}{}",
                       more.empty() ? "" : " for " + count_of(open.size(), "benchmark"),
                       name(worst.subject),
                       has_tail ? "has some runs that are much worse" : "is " + known, ending);
  }

  [[nodiscard]] std::string not_compared() const {
    for (const auto& scenario : analysis_.scenarios) {
      for (const auto& finding :
           scenario.verdict() == Verdict::kInconclusive ? scenario.findings : Findings{}) {
        const std::string which =
            finding.found > 1 ? fmt::format("{} benchmarks", finding.found) : name(finding.subject);
        if (finding.cause == Cause::kDropped)
          return "Cannot tell: the head no longer runs " + which;
        if (finding.cause == Cause::kIncomparable)
          return "Cannot tell: the sides do not match in " + which;
        if (finding.cause == Cause::kSharedPackage)
          return "Cannot tell: both sides ran the same version of a dependency that changed";
        if (finding.cause >= Cause::kSharedServer && finding.cause <= Cause::kUnwatched)
          return "Cannot tell: both sides may have run the same code";
      }
    }
    return "";
  }

  /// How far beyond its threshold it may be. Without a sound bound, any distance.
  static double worst_case(const Row& row) {
    const Endpoint& endpoint = *row.endpoint;
    if (!endpoint.interval || endpoint.doubt != Doubt::kNoise) return HUGE_VAL;
    const double limit = std::max(endpoint.limit.value_or(1), kAsGoodAsZero);
    if (endpoint.kind == Kind::kSlope) return std::exp2(endpoint.interval->high - limit);
    return endpoint.better == Direction::kLower ? endpoint.interval->high / limit
                                                : limit / endpoint.interval->low;
  }

  [[nodiscard]] std::string pass() const {
    stats::Values thresholds;
    bool are_times = true;
    bool is_within_both_ways = true;
    for (const Row& row : rows_) {
      const Endpoint& endpoint = *row.endpoint;
      if ((row.rank != Rank::kPass && row.rank != Rank::kImprovement) ||
          endpoint.kind != Kind::kRatio)
        continue;
      const double factor = 1 + thresholds.emplace_back(threshold_of(endpoint));
      const auto [low, high] = endpoint.interval.value_or(stats::Interval{1, 1});
      are_times &= endpoint.measures == MetricKind::kTime;
      is_within_both_ways &= low * factor >= 1 && high <= factor;
    }
    if (thresholds.empty()) {
      const bool is_none_reached = !of_rank(Rank::kNotReached).empty() &&
                                   of_rank(Rank::kPass).empty() &&
                                   of_rank(Rank::kImprovement).empty();
      return is_none_reached ? "Pass: no benchmark runs anything that changed" : "Pass";
    }
    const std::string least = percent(std::ranges::min(thresholds));
    const std::string most = percent(std::ranges::max(thresholds));
    const std::vector<Row> better = of_rank(Rank::kImprovement);
    const bool speaks_for_all = of_rank(Rank::kMoved).empty() &&
                                std::ranges::count(analysis_.scenarios, Verdict::kReportOnly,
                                                   &ScenarioResult::verdict) == 0;
    const char* did = are_times ? "got slower" : "got worse";
    const std::string rest =
        fmt::format("nothing{} {} by more than {}", speaks_for_all ? "" : " that is gated",
                    is_within_both_ways && better.empty() ? "changed" : did,
                    least == most ? most : fmt::format("its threshold ({} to {})", least, most));
    return better.empty() ? "Pass: " + rest
                          : fmt::format("Improvement: {}; {}", claims(better, "improved"), rest);
  }

  [[nodiscard]] std::string report_only() const {
    std::vector<Row> sure = rows_;
    std::erase_if(sure, [](const Row& row) {
      const Endpoint& endpoint = *row.endpoint;
      const bool speaks_for_corpus = row.scenario->corpus && endpoint.metric == 0 &&
                                     endpoint.reservation == Reservation::kNone;
      return endpoint.kind != Kind::kRatio || !endpoint.interval || endpoint.stable == false ||
             (endpoint.interval->low <= 1 && endpoint.interval->high >= 1) ||
             (row.scenario->corpus && !speaks_for_corpus);
    });
    const auto is_unsure = [](const Row& row) {
      const Endpoint& endpoint = *row.endpoint;
      return endpoint.measures == MetricKind::kTime && endpoint.estimate &&
             (!endpoint.interval || endpoint.stable == false);
    };
    if (sure.empty()) {
      return std::ranges::any_of(rows_, is_unsure)
                 ? "Not gated: the runs are too few or too noisy to tell"
                 : "Not gated: no clear change";
    }
    const Row& largest = *std::ranges::max_element(sure, {}, [](const Row& row) {
      return std::pair(row.endpoint->measures == MetricKind::kTime,
                       std::abs(std::log(row.endpoint->estimate.value_or(1))));
    });
    return "Not gated: " + claims({largest}, "");
  }

  const Analysis& analysis_;
  const Inert& inert_;
  std::vector<Row> rows_;
};

}  // namespace

std::string status_words(const Analysis& analysis) {
  const auto has = [&](Cause cause) {
    return std::ranges::count(analysis.findings, cause, &Finding::cause) > 0;
  };
  switch (analysis.ground) {
    case Ground::kNothingGated:
      return "Report only: nothing is gated";
    case Ground::kWithin:
      return analysis.verdict == Verdict::kPass ? headline(analysis) : "Pass in all that is gated";
    case Ground::kSlightDoubt:
      return analysis.status == Status::kSuccess
                 ? "Cannot tell, from noise alone, so it is let through"
                 : "Cannot tell, from noise; run the benchmark again";
    case Ground::kDoubt:
      return "Cannot tell, and a slowdown is likely or may be large; see the comment";
    case Ground::kBadSamples:
      return "The samples are too few, or were not collected as required";
    case Ground::kNotCompared:
      return "A scenario or a benchmark was dropped or edited, which has to be accepted";
    case Ground::kMissingResult:
      return has(Cause::kNoResult) ? "The benchmark left no result for this head"
                                   : "A scenario or another part of the result is missing";
    case Ground::kUnverified:
      return "The test merge could not be verified; push again";
    case Ground::kSuspicion:
      return "Cannot tell, with evidence against a pass; see the comment";
    case Ground::kSurelyWorse:
      return "Surely slower than the threshold allows; see the comment";
    case Ground::kBeyond:
      return headline(analysis);
    case Ground::kBroken:
      break;
  }
  return "The benchmark failed";
}

std::string headline(const Analysis& analysis, const Inert& inert) {
  return Headline(analysis, inert).text();
}

}  // namespace benchpair::report
