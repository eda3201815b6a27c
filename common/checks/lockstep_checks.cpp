#include "common/checks/lockstep_checks.hpp"

#include <algorithm>
#include <cmath>

#include "common/protocols/lockstep_view.hpp"
#include "common/stats/betting.hpp"
#include "common/stats/distributions.hpp"
#include "common/stats/median.hpp"

namespace benchpair {
namespace {

using Against = Objection::Kind;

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

std::vector<Watched> watched_metrics(const Part& part) {
  const Scenario& scenario = *part.scenario;
  std::vector<Watched> watched;
  for (const std::size_t index : part.metrics) {
    const Metric& metric = scenario.metrics[index];
    const Gate* gate = gate_for(scenario, metric);
    if (gate == nullptr) continue;
    const bool moves = metric.name == "wall" && is_judged_by_cpu(scenario, true);
    watched.push_back({index, moves ? find_metric(scenario, "cpu").value_or(index) : index,
                       gate->better.value_or(metric.better) == Direction::kLower ? 1.0 : -1.0,
                       std::log1p(threshold_of(scenario, gate, metric))});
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

/// Something that one round of the pilot holds against lockstep. Noise raises these too, but not
/// every time.
struct Suspicion {
  Objection reason;
  /// The span or the metric.
  std::size_t subject = 0;
  /// Noise raises it so often that it takes a whole pilot. After a shorter one, the audit decides.
  bool is_weak = false;

  [[nodiscard]] auto key() const { return std::tie(reason.kind, reason.side, subject); }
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
        found.push_back(
            {{Against::kWaits, side}, span, waiting.ms[side] < kPlainWaiting * waiting.timed_ms});
    }
  }
}

/// Whether both sides are worse in lockstep by that factor.
bool is_inflated(const Watched& metric, const Pair& alone, const Pair& together, double factor) {
  const Column before = column_of(Series{&alone}, metric.consecutive);
  const Column after = column_of(Series{&together}, metric.lockstep);
  return std::ranges::all_of(kSides, [&](Side side) {
    return metric.sign * std::log(after.values[side][0] / before.values[side][0]) >
           std::log(factor);
  });
}

bool is_steady(const Watched& metric, const Series& alone) {
  const Column column = column_of(alone, metric.consecutive);
  return column.has_ratios && std::ranges::all_of(kSides, [&](Side side) {
           const auto [least, most] = std::ranges::minmax(column.values[side]);
           return most <= kSteadyWithoutLockstep * least;
         });
}

bool has_harness_figure(const Scenario& scenario, const Metric& metric) {
  return metric.is_time() && metric.benchmark &&
         scenario.benchmarks.at(*metric.benchmark).calibration;
}

bool has_time_for_whole_pilot(const Pair& alone, const Pair& together) {
  return (alone.seconds + together.seconds) * (kMostPilotRounds - 1) < kLongestPilotSeconds;
}

/// `so_far` has the consecutive pairs up to that of this round.
std::vector<Suspicion> suspicions(const Part& part, const Series& so_far, const Pair& together) {
  const Pair& alone = *so_far.back();
  std::vector<Suspicion> found;
  suspect_waiting(*part.scenario, together, found);
  for (const auto& metric : watched_metrics(part)) {
    const stats::Values consecutive = metric.changes({&alone});
    const stats::Values lockstep = metric.changes({&together});
    if (consecutive.empty() || lockstep.empty()) continue;
    const Metric& read = part.scenario->metrics[metric.lockstep];
    // A percentile or a longest pause takes in the other side's turns, and then hides any change.
    if (is_inflated(metric, alone, together, kMostInflation))
      found.push_back({{Against::kInflation}, metric.lockstep, read.quantity == "time"});
    if (has_harness_figure(*part.scenario, read) && has_time_for_whole_pilot(alone, together) &&
        is_inflated(metric, alone, together, kMostSlowingOfBoth) && is_steady(metric, so_far))
      found.push_back({{Against::kSlowsBoth}, metric.lockstep, true});
    // One pair is too noisy to show less than this. Smaller disagreements are for the audit.
    const double usual = std::exp(consecutive[0]);
    const double ours = std::exp(lockstep[0]);
    if (std::abs(usual - ours) > std::max(kPilotTolerance * std::min(usual, 1.0),
                                          kPilotToleranceOfChange * std::abs(usual - 1))) {
      found.push_back({{ours < usual ? Against::kReadFasterAtFirst : Against::kReadSlowerAtFirst},
                       metric.lockstep,
                       true});
    }
  }
  return found;
}

bool is_short(const Pair& pair) {
  return std::ranges::any_of(kSides, [&](Side side) {
    return std::ranges::any_of(
        spans_of(pair, side), [](const Span& span) { return span.timed_ms < kShortestLockstepMs; });
  });
}

/// A limit is held against the head's own time, which has to be the one that a user would get.
bool is_near_a_limit(const Part& part, const Pair& alone) {
  return std::ranges::any_of(part.metrics, [&](std::size_t index) {
    const Metric& metric = part.scenario->metrics[index];
    const Gate* gate = gate_for(*part.scenario, metric);
    const auto value = alone.samples.head ? value_of(*alone.samples.head, index) : std::nullopt;
    const auto is_near = [&](std::optional<double> limit) {
      return limit && *value < *limit * kFactorNearLimit && *limit < *value * kFactorNearLimit;
    };
    return gate != nullptr && value && metric.is_speed() &&
           (is_near(gate->max) || is_near(gate->min));
  });
}

std::optional<Objection> waiting_in(const Scenario& scenario, const Series& series) {
  if (series.size() < kFewestPairsForWaiting) return std::nullopt;
  std::size_t spans = SIZE_MAX;
  for (const Pair* pair : series) spans = std::min(spans, count_spans(*pair));
  if (spans == 0) return Objection{Against::kUnrecordedWaiting};
  const auto count = static_cast<double>(series.size());
  const double critical =
      stats::t_critical(1 - kFalseUnequalWaiting / static_cast<double>(spans), count - 1);
  for (std::size_t span = 0; span < spans; ++span) {
    PerSide<stats::Values> shares;
    stats::Values gaps;
    for (const Pair* pair : series) {
      const Waiting waiting(scenario, *pair, span);
      for (const Side side : kSides) shares[side].push_back(waiting.ms[side] / waiting.timed_ms);
      gaps.push_back(shares.head.back() - shares.base.back());
    }
    for (const Side side : kSides) {
      if (stats::median(shares[side]) > kMostWaiting) return Objection{Against::kWaits, side};
    }
    // The mean sees short waits that few pairs catch; the median is not put off by a rare long one.
    const auto usual =
        stats::median_sequence(gaps, kFalseUnequalWaiting).value_or(stats::Interval{});
    if (std::max({std::abs(stats::mean(gaps)) - critical * std::sqrt(stats::variance(gaps) / count),
                  usual.low, -usual.high}) > kMostUnequalWaiting)
      return Objection{Against::kUnequalWaiting};
  }
  return std::nullopt;
}

/// How many pairs of a full audit may side with lockstep, for it to be contradicted all the same.
std::size_t dissent_allowed(std::size_t metrics) {
  int allowed = 0;
  while (stats::fair_binomial_cdf(allowed + 1, kFullAudit) * static_cast<double>(metrics) <=
         kFalseDissent)
    ++allowed;
  return static_cast<std::size_t>(allowed);
}

void audit_metric(const Watched& metric, const stats::Values& ours, const stats::Values& audits,
                  std::size_t metrics, AuditReading& reading) {
  const double lockstep = stats::interquartile_mean(ours);
  const double audited = stats::median(audits);
  const double tolerance = std::max(kAuditTolerance, kAuditToleranceOfChange * std::abs(lockstep));
  const double sign = audited > lockstep ? 1 : -1;
  const auto dissent = static_cast<std::size_t>(std::ranges::count_if(
      audits, [&](double change) { return sign * (change - lockstep) <= tolerance; }));

  // Consecutive pairs are the noisier, and a fall-back throws the lockstep pairs away. So it takes
  // nearly all of a full audit, or a sure interval from a longer one.
  const bool opposes = (audited > metric.log_limit) != (lockstep > metric.log_limit) &&
                       dissent <= dissent_allowed(metrics);
  reading.in_doubt |= opposes && audits.size() < kFullAudit;
  const auto bounds =
      stats::median_interval(audits, kFalseExclusion / static_cast<double>(metrics));
  const bool excluded =
      bounds && (bounds->low > lockstep + tolerance || bounds->high < lockstep - tolerance);
  if (excluded || (opposes && audits.size() >= kFullAudit)) {
    reading.contradiction = {.kind = Against::kAuditDiffers,
                             .alone = std::expm1(metric.sign * audited),
                             .together = std::expm1(metric.sign * lockstep)};
  }
}

}  // namespace

PilotReading read_pilot(const Part& part) {
  const Series alone = pairs_of(part, Phase::kPilot, false);
  const Series together = pairs_of(part, Phase::kPilot, true);
  if (!alone.empty() && is_near_a_limit(part, *alone.front()))
    return {Objection{Against::kNearLimit}};
  // A framework's consecutive pairs have no spans, so there the lockstep pair has to tell.
  const Series& first_timed = !alone.empty() && count_spans(*alone.front()) > 0 ? alone : together;
  if (!first_timed.empty() && is_short(*first_timed.front()))
    return {Objection{Against::kTooShort}};
  if (std::ranges::any_of(together, has_escaped)) return {Objection{Against::kEscape}};
  const std::size_t rounds = std::min({alone.size(), together.size(), kMostPilotRounds});
  if (rounds == 0) return {Objection{Against::kNoTimeToTry}, true};

  std::vector<Suspicion> every_time;
  Series so_far;
  double seconds = 0;
  for (std::size_t round = 0; round < rounds; ++round) {
    so_far.push_back(alone[round]);
    std::vector<Suspicion> now = suspicions(part, so_far, *together[round]);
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
  if (first.is_weak) return {std::nullopt, seconds < kLongestPilotSeconds};
  return {first.reason, rounds == 1 || seconds < kLongestPilotSeconds};
}

std::size_t audits_for(std::size_t pairs) {
  return (pairs + kPairsPerAudit / 2) / kPairsPerAudit;
}

AuditReading read_audit(const Part& part) {
  const Series series = measured_pairs(part, true);
  const Series audits = pairs_of(part, Phase::kAudit, false);
  AuditReading reading{.is_short = audits.size() < audits_for(series.size())};
  const std::vector<Watched> watched = watched_metrics(part);
  for (const auto& metric : watched) {
    const stats::Values ours = metric.changes(series);
    const stats::Values theirs = metric.changes(audits);
    if (!ours.empty() && !theirs.empty())
      audit_metric(metric, ours, theirs, watched.size(), reading);
  }
  if (const auto waiting = waiting_in(*part.scenario, series)) reading.contradiction = waiting;
  if (std::ranges::any_of(series, has_escaped)) reading.contradiction = {Against::kEscape};
  return reading;
}

}  // namespace benchpair
