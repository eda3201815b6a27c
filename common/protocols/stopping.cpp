#include "common/protocols/stopping.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>
#include <utility>

#include "common/protocols/exact.hpp"
#include "common/protocols/lockstep_view.hpp"
#include "common/protocols/mean_change.hpp"
#include "common/stats/betting.hpp"
#include "common/stats/median.hpp"

namespace benchpair {
namespace {

/// Whether the rule is consulted after this many pairs: every second one at first, then about
/// every 3% more, so that replaying a long series stays cheap.
bool is_look(std::size_t pairs) {
  return pairs > 0 && pairs % std::max<std::size_t>(2, std::bit_floor(pairs) / 32) == 0;
}

double worse_is_higher(const Estimate& estimate) {
  return estimate.better == Direction::kLower ? 1 : -1;
}

stats::Values leading(const stats::Values& values, std::size_t count) {
  return {values.begin(), values.begin() + static_cast<std::ptrdiff_t>(count)};
}

/// The time in which the sides ran or waited.
PerSide<stats::Values> own_times(std::span<const Pair* const> series) {
  PerSide<stats::Values> times;
  for (const Pair* pair : series) {
    for (const Side side : kSides) {
      const auto& sample = pair->samples[side];
      times[side].push_back(1e-9 +
                            (sample && !sample->spans.empty() ? sample->spans.front().own_ms : 0));
    }
  }
  return times;
}

bool has_slow_runs(const Estimate& estimate, const PerSide<stats::Values>& readings, double alpha) {
  stats::Values changes = with_zeros_raised({readings}).log_ratios();
  for (double& change : changes) change *= worse_is_higher(estimate);
  return stats::surely_above(stats::far_from_median(changes, std::log1p(kSlowRun)), 0, alpha);
}

}  // namespace

double error_share(const Scenario& scenario, bool of_unreached) {
  std::size_t estimates = 0;
  std::set<std::string_view> grids;
  for (const auto& metric : scenario.metrics) {
    const Gate* gate = gate_for(scenario, metric);
    if (gate == nullptr || gate->exact || (is_unreached(scenario, metric.part)) != of_unreached)
      continue;
    estimates += (gate->max ? 1U : 0U) + (gate->min ? 1U : 0U);
    // A grid has a runtime, a slope, and a growth between each two sizes.
    estimates += metric.size && grids.insert(metric.group).second ? 2U : 1U;
  }
  std::set<bool> kinds;
  for (std::size_t part = 0; part < std::max<std::size_t>(scenario.parts.size(), 1); ++part)
    kinds.insert(is_unreached(scenario, part));
  return (1 - scenario.decision.confidence) / scenario.decision.as<SequentialRules>().family /
         scenario.slice.count / static_cast<double>(kinds.size()) /
         static_cast<double>(std::max<std::size_t>(estimates, 1));
}

std::size_t fewest_for_interval(const Scenario& scenario, double alpha) {
  if (!is_all_exact(scenario)) return stats::fewest_for_centre(alpha);
  // The heap has pairs of its own, and one in each order here only tells what there is to count.
  const auto is_counted = [&](const Gate& gate) { return is_heap_gate(scenario, gate); };
  return std::ranges::all_of(scenario.decision.gates, is_counted) ? 2 : kExactPairs;
}

bool has_enough_calls(const Scenario& scenario, std::size_t metric, std::size_t pairs) {
  const auto calls = std::max<std::uint64_t>(scenario.metrics[metric].repetitions.value_or(1), 1);
  return static_cast<double>(pairs) * static_cast<double>(calls) >=
         scenario.decision.as<SequentialRules>().pairs_before_pass;
}

Stopping::Stopping(const Part& part, bool lockstep, double alpha)
    : part_(part),
      rules_(part.scenario->decision.as<SequentialRules>()),
      lockstep_(lockstep),
      alpha_(alpha),
      fewest_pairs_(fewest_for_interval(*part.scenario, alpha)),
      is_unreached_(
          !part.metrics.empty() &&
          is_unreached(*part.scenario, part.scenario->metrics[part.metrics.front()].part)) {
  if (is_judged_by_cpu(*part.scenario, lockstep)) view_ = gated_on_cpu(*part.scenario);
}

void Stopping::follow() {
  const std::size_t known = series_.size();
  series_ = measured_pairs(part_, lockstep_);
  series_.resize(std::min(series_.size(), static_cast<std::size_t>(rules_.max_pairs)));
  if (series_.empty()) return;

  table_ = block_table(scenario(), part_.metrics, series_);
  for (const auto& column : table_) {
    if (!column.estimate.gated) continue;
    for (std::size_t pairs = std::max(known + 1, fewest_pairs_);
         pairs <= series_.size() && !stops_.contains(column.estimate.name); ++pairs) {
      const Look look = is_look(pairs) ? look_at(column, pairs, false) : Look::kGoOn;
      if (look != Look::kGoOn) stops_[column.estimate.name] = {pairs, look == Look::kStopBeyond};
    }
  }
}

std::optional<Mean> Stopping::mean_of(const BlockColumn& column, std::size_t pairs,
                                      bool spares_worst) const {
  const Estimate& estimate = column.estimate;
  if (column.readings.head.empty() || pairs < 2) return std::nullopt;
  std::vector<PerSide<stats::Values>> ways{
      {leading(column.readings.base, pairs), leading(column.readings.head, pairs)}};
  // A rare wait costs no CPU time.
  if (view_ && estimate.kind == Kind::kRatio && estimate.measures == MetricKind::kTime)
    ways.push_back(own_times({series_.data(), pairs}));

  std::optional<Mean> worst;
  for (const auto& readings : ways) {
    Mean mean = paired_mean(estimate, readings, spares_worst);
    if (worst && !is_beyond(estimate, mean.bound, worst->bound)) continue;
    mean.has_slow_runs = is_beyond(estimate, mean.estimate, estimate.limit.value_or(1)) &&
                         has_slow_runs(estimate, readings, alpha_);
    worst = mean;
  }
  return worst;
}

Stopping::Look Stopping::look_at(const BlockColumn& column, std::size_t pairs, bool is_last) const {
  const Estimate& estimate = column.estimate;
  const bool has_enough = has_enough_calls(scenario(), estimate.metric, pairs) &&
                          std::cmp_greater_equal(pairs, rules_.processes_before_pass);
  // Without ratios, more pairs change nothing, unless a count that is zero so far rises.
  if (column.values.empty()) {
    const Position position = position_of(estimate);
    if (position == Position::kBeyond) return Look::kStopBeyond;
    return has_enough || estimate.exact || position != Position::kWithin ? Look::kStop
                                                                         : Look::kGoOn;
  }

  stats::Values changes = leading(column.values, pairs);
  for (double& change : changes) change *= worse_is_higher(estimate);
  const double limit = worse_is_higher(estimate) * log_limit(estimate) + 10 * kRoundingError;
  const bool is_above = stats::surely_above(changes, limit, alpha_);
  const bool is_below = stats::surely_below(changes, limit, alpha_);
  const double centre = stats::interquartile_mean(changes);
  if (is_above && !is_below && centre > limit) return Look::kStopBeyond;
  if (is_unreached_) {
    const double large = worse_is_higher(estimate) * std::log(large_change(estimate));
    return centre <= (pairs < kMostPairsUnreached * fewest_pairs_ ? limit : large) ? Look::kStop
                                                                                   : Look::kGoOn;
  }
  if (!has_enough && !is_last) return Look::kGoOn;

  // While there is time, a lone slow run has to be outweighed like any other.
  const std::optional<Mean> mean = mean_of(column, pairs, is_last);
  if (mean && is_beyond(estimate, mean->bound, estimate.limit.value_or(1))) {
    const bool is_sure =
        mean->has_slow_runs && mean_of(column, pairs, true).value_or(Mean{}).has_slow_runs;
    return is_sure && centre <= limit ? Look::kStop : Look::kGoOn;
  }
  if (!is_below || is_above || centre > limit) return Look::kGoOn;
  const bool is_precise = is_last || !estimate.precision ||
                          (stats::surely_above(changes, centre - *estimate.precision, alpha_) &&
                           stats::surely_below(changes, centre + *estimate.precision, alpha_));
  return is_precise ? Look::kStop : Look::kGoOn;
}

std::size_t Stopping::pairs_of(const Estimate& estimate) const {
  if (const auto stop = stops_.find(estimate.name); stop != stops_.end()) return stop->second.pairs;
  // Only whole couples have both orders.
  return series_.size() == 1 ? 1 : series_.size() / 2 * 2;
}

bool Stopping::is_done() const {
  const auto has_stopped = [&](const BlockColumn& column) {
    return !column.estimate.gated || stops_.contains(column.estimate.name);
  };
  return std::cmp_equal(series_.size(), rules_.max_pairs) ||
         (series_.size() >= fewest_pairs_ && std::ranges::all_of(table_, has_stopped));
}

bool Stopping::bounds_suffice() const {
  const auto suffices = [&](const BlockColumn& column) {
    return !column.estimate.gated || stops_.contains(column.estimate.name) ||
           look_at(column, pairs_of(column.estimate), true) != Look::kGoOn;
  };
  return series_.size() >= fewest_pairs_ && std::ranges::all_of(table_, suffices);
}

bool Stopping::has_one_beyond() const {
  return std::ranges::any_of(stops_, [](const auto& stop) { return stop.second.is_beyond; });
}

Series Stopping::used_pairs() const {
  std::size_t last_stop = 0;
  for (const auto& column : table_) {
    if (column.estimate.gated) last_stop = std::max(last_stop, pairs_of(column.estimate));
  }
  Series used = series_;
  if (last_stop > 0) used.resize(last_stop);
  return used;
}

Estimates Stopping::estimates(double seconds) const {
  const Series used = used_pairs();
  Estimates result{.sampling = {.pairs = used.size()}};
  if (used.empty()) return result;
  for (auto& column : block_table(scenario(), part_.metrics, used)) {
    Estimate& estimate = column.estimate;
    if (!column.values.empty() && estimate.gated) {
      const std::size_t pairs = std::min(pairs_of(estimate), used.size());
      estimate_from(estimate, leading(column.values, pairs), alpha_);
      estimate.mean = mean_of(column, pairs, true);
      estimate.seconds = is_done() ? 0 : seconds;
    } else if (!column.values.empty()) {
      estimate_from(estimate, column.values, 1 - scenario().decision.confidence);
      if (is_constant(column.values) && is_all_exact(scenario()))
        set_exactly(estimate, std::exp(column.values.front()));
    }
    result.estimates.push_back(std::move(estimate));
  }
  return result;
}

}  // namespace benchpair
