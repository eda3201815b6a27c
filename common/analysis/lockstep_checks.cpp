#include "common/analysis/lockstep_checks.hpp"

#include <algorithm>
#include <cmath>

#include "common/analysis/pairing.hpp"
#include "common/stats/betting.hpp"
#include "common/stats/distributions.hpp"
#include "common/stats/median.hpp"

namespace benchpair {
namespace {

constexpr std::size_t kMostPilotRounds = 4;
constexpr double kLongestPilotSeconds = 10;
/// A shorter timed part has too few turns in it.
constexpr double kShortestRunMs = 10;
// As shares of the timed part. About half of a wait falls in the side's own turns.
constexpr double kMostWaiting = 0.05;
constexpr double kMostUnequalWaiting = 0.005;
/// A virtual machine stalls a process for less than this now and then, to fetch a page.
constexpr double kPlainWaiting = 0.1;
/// Waiting is counted in whole turns, so one pair cannot show less than this.
constexpr double kOneTurnMs = 0.75;
constexpr std::size_t kFullAudit = 12;

constexpr const char* kEscape = "a child left its process group, and would escape the turns";
constexpr const char* kUnequalWaiting = "one side waits more than the other, which turns hide";

/// A gated metric as each way of pairing reads it, on a scale where higher is worse.
struct Watched {
  std::size_t consecutive;
  std::size_t lockstep;
  double sign;
  double log_limit;

  /// Empty where the metric has no ratios.
  [[nodiscard]] stats::Values changes(const Series& series) const {
    if (series.empty()) return {};
    const Column column = column_of(series, series.front()->lockstep ? lockstep : consecutive);
    stats::Values values = column.has_ratios ? column.log_ratios() : stats::Values{};
    for (double& value : values) value *= sign;
    return values;
  }
};

std::vector<Watched> watched_metrics(const Benchmark& benchmark) {
  const Scenario& scenario = *benchmark.scenario;
  std::vector<Watched> watched;
  for (const std::size_t index : benchmark.metrics) {
    const Metric& metric = scenario.metrics[index];
    const Gate* gate = gate_for(scenario.decision, metric);
    if (gate == nullptr) continue;
    const bool moves = metric.name == "wall" && is_judged_by_cpu(scenario, true);
    watched.push_back({index, moves ? find_metric(scenario, "cpu").value_or(index) : index,
                       gate->better.value_or(metric.better) == Direction::kLower ? 1.0 : -1.0,
                       std::log1p(threshold_of(scenario.decision, gate, metric))});
  }
  return watched;
}

const std::vector<Span>& spans_of(const Pair& pair, Side side) {
  static const std::vector<Span> none;
  return pair.samples[side] ? pair.samples[side]->spans : none;
}

std::size_t count_spans(const Pair& pair) {
  return std::min(spans_of(pair, Side::kBase).size(), spans_of(pair, Side::kHead).size());
}

bool has_escaped(const Pair* pair) {
  return std::ranges::any_of(
      kSides, [&](Side side) { return pair->samples[side] && pair->samples[side]->escaped; });
}

/// The time that lockstep reads wrongly in one span of a pair.
struct Waiting {
  Waiting(const Scenario& scenario, const Pair& pair, std::size_t index) {
    for (const Side side : kSides) {
      const Span& span = spans_of(pair, side)[index];
      // CPU time also leaves out a child that was not waited for.
      ms[side] = std::max(span.waited_ms,
                          is_judged_by_cpu(scenario, true) ? span.own_ms - span.timed_ms : 0);
      timed_ms = std::max(timed_ms, span.timed_ms);
    }
  }

  PerSide<double> ms;
  double timed_ms = 1e-9;
};

std::string waits(Side side) {
  return fmt::format("the {} waits, or has work that its CPU time leaves out", name_of(side));
}

/// Something that one round of the pilot holds against lockstep. Noise raises these too, but not
/// every time.
struct Suspicion {
  std::string reason;
  /// The span or the metric.
  std::size_t subject = 0;
  /// Noise raises it so often that it takes a whole pilot. After a shorter one, the audit decides.
  bool is_weak = false;

  [[nodiscard]] auto key() const { return std::tie(reason, subject); }
};

void suspect_waiting(const Scenario& scenario, const Pair& together,
                     std::vector<Suspicion>& found) {
  for (std::size_t span = 0; span < count_spans(together); ++span) {
    const Waiting waiting(scenario, together, span);
    for (const Side side : kSides) {
      const double allowed =
          std::min(kMostWaiting * waiting.timed_ms,
                   waiting.ms[other(side)] + kMostUnequalWaiting * waiting.timed_ms);
      if (waiting.ms[side] > allowed + kOneTurnMs)
        found.push_back({waits(side), span, waiting.ms[side] < kPlainWaiting * waiting.timed_ms});
    }
  }
}

/// A percentile or a longest pause takes in the other side's turns, and then hides any change.
bool is_inflated(const Watched& metric, const Pair& alone, const Pair& together) {
  constexpr double kMostInflation = 1.7;
  const Column before = column_of(Series{&alone}, metric.consecutive);
  const Column after = column_of(Series{&together}, metric.lockstep);
  return std::ranges::all_of(kSides, [&](Side side) {
    return metric.sign * std::log(after.values[side][0] / before.values[side][0]) >
           std::log(kMostInflation);
  });
}

std::vector<Suspicion> suspicions(const Benchmark& benchmark, const Pair& alone,
                                  const Pair& together) {
  std::vector<Suspicion> found;
  suspect_waiting(*benchmark.scenario, together, found);
  for (const auto& metric : watched_metrics(benchmark)) {
    const stats::Values consecutive = metric.changes({&alone});
    const stats::Values lockstep = metric.changes({&together});
    if (consecutive.empty() || lockstep.empty()) continue;
    if (is_inflated(metric, alone, together))
      found.push_back({"the turns inflate a gated number, as they do a high percentile",
                       metric.lockstep,
                       benchmark.scenario->metrics[metric.lockstep].quantity == "time"});
    // One pair is too noisy to show less than this. Smaller disagreements are for the audit.
    const double usual = std::exp(consecutive[0]);
    const double ours = std::exp(lockstep[0]);
    if (std::abs(usual - ours) > std::max(0.1 * std::min(usual, 1.0), 0.15 * std::abs(usual - 1))) {
      found.push_back(
          {fmt::format("in a first try, lockstep read the head as {} than consecutive pairs did",
                       ours < usual ? "faster" : "slower"),
           metric.lockstep, true});
    }
  }
  return found;
}

bool is_short(const Pair& pair) {
  return std::ranges::any_of(kSides, [&](Side side) {
    return std::ranges::any_of(spans_of(pair, side),
                               [](const Span& span) { return span.timed_ms < kShortestRunMs; });
  });
}

std::string waiting_in(const Scenario& scenario, const Series& series) {
  constexpr std::size_t kFewest = 4;
  if (series.size() < kFewest) return "";
  std::size_t spans = SIZE_MAX;
  for (const Pair* pair : series) spans = std::min(spans, count_spans(*pair));
  if (spans == 0) return "the lockstep pairs do not record their waiting";
  const auto count = static_cast<double>(series.size());
  const double critical = stats::t_critical(1 - 0.05 / static_cast<double>(spans), count - 1);
  for (std::size_t span = 0; span < spans; ++span) {
    PerSide<stats::Values> shares;
    stats::Values gaps;
    for (const Pair* pair : series) {
      const Waiting waiting(scenario, *pair, span);
      for (const Side side : kSides) shares[side].push_back(waiting.ms[side] / waiting.timed_ms);
      gaps.push_back(shares.head.back() - shares.base.back());
    }
    for (const Side side : kSides) {
      if (stats::median(shares[side]) > kMostWaiting) return waits(side);
    }
    // The mean sees short waits that few pairs catch; the median is not put off by a rare long one.
    const auto usual = stats::median_sequence(gaps, 0.05).value_or(stats::Interval{});
    if (std::max({std::abs(stats::mean(gaps)) - critical * std::sqrt(stats::variance(gaps) / count),
                  usual.low, -usual.high}) > kMostUnequalWaiting)
      return kUnequalWaiting;
  }
  return "";
}

/// How many pairs of a full audit may side with lockstep, for it to be contradicted all the same.
std::size_t dissent_allowed(std::size_t metrics) {
  constexpr double kFalseContradictions = 0.02;
  int allowed = 0;
  while (stats::fair_binomial_cdf(allowed + 1, kFullAudit) * static_cast<double>(metrics) <=
         kFalseContradictions)
    ++allowed;
  return static_cast<std::size_t>(allowed);
}

void audit_metric(const Watched& metric, const stats::Values& ours, const stats::Values& audits,
                  std::size_t metrics, AuditFinding& finding) {
  const double lockstep = stats::interquartile_mean(ours);
  const double audited = stats::median(audits);
  const double tolerance = std::max(0.01, 0.1 * std::abs(lockstep));
  const double sign = audited > lockstep ? 1 : -1;
  const auto dissent = static_cast<std::size_t>(std::ranges::count_if(
      audits, [&](double change) { return sign * (change - lockstep) <= tolerance; }));
  finding.is_beyond |= audited > metric.log_limit;

  // Consecutive pairs are the noisier, and a fall-back throws the lockstep pairs away. So it takes
  // nearly all of a full audit, or a sure interval from a longer one.
  const bool opposes = (audited > metric.log_limit) != (lockstep > metric.log_limit) &&
                       dissent <= dissent_allowed(metrics);
  finding.in_doubt |= opposes && audits.size() < kFullAudit;
  const auto bounds = stats::median_interval(audits, 0.01 / static_cast<double>(metrics));
  const bool excluded =
      bounds && (bounds->low > lockstep + tolerance || bounds->high < lockstep - tolerance);
  if (excluded || (opposes && audits.size() >= kFullAudit)) {
    finding.contradiction = fmt::format(
        "run one after the other they differed by {}, and in turns by {}",
        percent(std::expm1(metric.sign * audited)), percent(std::expm1(metric.sign * lockstep)));
  }
}

}  // namespace

PilotFinding read_pilot(const Benchmark& benchmark) {
  const Series alone = pairs_of(benchmark, Phase::kPilot, false);
  const Series together = pairs_of(benchmark, Phase::kPilot, true);
  // A framework's first pair calibrates and has no spans, so there the lockstep pair has to tell.
  const Series& first_timed = !alone.empty() && count_spans(*alone.front()) > 0 ? alone : together;
  if (!first_timed.empty() && is_short(*first_timed.front()))
    return {"the timed part takes under 10 ms"};
  if (std::ranges::any_of(together, has_escaped)) return {kEscape};
  const std::size_t rounds = std::min({alone.size(), together.size(), kMostPilotRounds});
  if (rounds == 0) return {"there was no time to try lockstep", true};

  std::vector<Suspicion> every_time;
  double seconds = 0;
  for (std::size_t round = 0; round < rounds; ++round) {
    std::vector<Suspicion> now = suspicions(benchmark, *alone[round], *together[round]);
    if (round == 0) every_time = now;
    std::ranges::sort(now, {}, &Suspicion::key);
    std::erase_if(every_time, [&](const Suspicion& one) {
      return !std::ranges::binary_search(now, one.key(), {}, &Suspicion::key);
    });
    seconds += alone[round]->seconds + together[round]->seconds;
  }
  if (every_time.empty()) return {};
  const Suspicion& first = *std::ranges::min_element(every_time, {}, &Suspicion::is_weak);
  if (rounds == kMostPilotRounds) return {first.reason};
  if (first.is_weak) return {"", seconds < kLongestPilotSeconds};
  return {first.reason, rounds == 1 || seconds < kLongestPilotSeconds};
}

AuditFinding read_audit(const Benchmark& benchmark) {
  const Series series = measured_pairs(benchmark, true);
  const Series audits = pairs_of(benchmark, Phase::kAudit, false);
  AuditFinding finding{.is_short = audits.size() < audits_for(series.size())};
  const std::vector<Watched> watched = watched_metrics(benchmark);
  for (const auto& metric : watched) {
    const stats::Values ours = metric.changes(series);
    const stats::Values theirs = metric.changes(audits);
    if (!ours.empty() && !theirs.empty())
      audit_metric(metric, ours, theirs, watched.size(), finding);
  }
  if (std::string waiting = waiting_in(*benchmark.scenario, series); !waiting.empty())
    finding.contradiction = std::move(waiting);
  if (std::ranges::any_of(series, has_escaped)) finding.contradiction = kEscape;
  return finding;
}

}  // namespace benchpair
