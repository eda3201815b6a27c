#include "common/analysis/stopping.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "common/analysis/doubt.hpp"
#include "common/analysis/exact.hpp"
#include "common/analysis/pairing.hpp"
#include "common/analysis/sequential.hpp"
#include "common/stats/betting.hpp"
#include "common/stats/median.hpp"

namespace benchpair {
namespace {

// Scores of a worse tail. Three lone slow runs of the head score 1.73, and five 2.24.
constexpr double kScoreThatDelaysPass = 1.7;
constexpr double kScoreThatBlocksPass = 2.2;

double worse_is_higher(const Endpoint& endpoint) {
  return endpoint.better == Direction::kLower ? 1 : -1;
}

/// Log ratios of the time in which the sides ran or waited.
stats::Values own_time_changes(std::span<const Pair* const> series) {
  stats::Values changes;
  for (const Pair* pair : series) {
    PerSide<double> own{1e-9, 1e-9};
    for (const Side side : kSides) {
      const auto& sample = pair->samples[side];
      if (sample && !sample->spans.empty()) own[side] += sample->spans.front().own_ms;
    }
    changes.push_back(std::log(own.head / own.base));
  }
  return changes;
}

/// Whether the head's slow runs, less the base's, alone add more than the threshold to its mean.
/// The score misses that where the base has many small hiccups and the head a few large ones.
bool outliers_cross_threshold(const Endpoint& endpoint, const stats::Values& outliers,
                              std::size_t pairs, std::ptrdiff_t fewest) {
  double added = 0;
  for (const double excess : outliers) added += std::copysign(std::expm1(std::abs(excess)), excess);
  return std::ranges::count_if(outliers, [](double excess) { return excess > 0; }) >= fewest &&
         added / static_cast<double>(pairs) > std::expm1(std::abs(log_limit(endpoint)));
}

bool is_constant(const stats::Values& values) {
  return values.size() > 1 && std::ranges::min(values) == std::ranges::max(values);
}

void estimate_from(Endpoint& endpoint, std::span<const double> values, double alpha) {
  const double estimate = stats::interquartile_mean({values.begin(), values.end()});
  auto interval = stats::centre_sequence(values, alpha);
  if (interval) interval = {std::min(interval->low, estimate), std::max(interval->high, estimate)};
  set_estimate(endpoint, estimate, interval);
  endpoint.pairs = values.size();
}

}  // namespace

double error_share(const Scenario& scenario) {
  std::size_t endpoints = 0;
  std::set<std::string_view> grids;
  for (const auto& metric : scenario.metrics) {
    const Gate* gate = gate_for(scenario.decision, metric);
    if (gate == nullptr || gate->exact) continue;
    endpoints += (gate->max ? 1U : 0U) + (gate->min ? 1U : 0U);
    // A grid has a runtime, a slope, and a growth between each two sizes.
    endpoints += metric.size && grids.insert(metric.group).second ? 2U : 1U;
  }
  return (1 - scenario.decision.confidence) / scenario.decision.as<SequentialRules>().family /
         static_cast<double>(std::max<std::size_t>(endpoints, 1));
}

std::size_t fewest_for_verdict(const Scenario& scenario, double alpha) {
  return is_all_exact(scenario.decision) ? kExactPairs : stats::fewest_for_centre(alpha);
}

Stopping::Stopping(const Benchmark& benchmark, bool lockstep, double alpha)
    : benchmark_(benchmark),
      rules_(benchmark.scenario->decision.as<SequentialRules>()),
      lockstep_(lockstep),
      alpha_(alpha),
      fewest_pairs_(fewest_for_verdict(*benchmark.scenario, alpha)) {
  if (is_judged_by_cpu(*benchmark.scenario, lockstep)) view_ = gated_on_cpu(*benchmark.scenario);
}

void Stopping::follow() {
  const std::size_t known = series_.size();
  series_ = measured_pairs(benchmark_, lockstep_);
  series_.resize(std::min(series_.size(), static_cast<std::size_t>(rules_.max_pairs)));
  if (series_.empty()) return;
  ScenarioResult ignored;
  table_ = block_table(judged(), benchmark_.metrics, series_, ignored);
  for (const auto& column : table_) {
    if (!column.endpoint.gated) continue;
    for (std::size_t pairs = std::max(known + 1, fewest_pairs_);
         pairs <= series_.size() && !stops_.contains(column.endpoint.name); ++pairs) {
      const Look look = is_look(pairs) ? look_at(column, pairs, false) : Look{};
      if (look.is_final) stops_[column.endpoint.name] = {pairs, look};
    }
  }
}

bool Stopping::has_enough_calls(const Endpoint& endpoint, std::size_t pairs) const {
  // The metric of a slope or a growth is its grid's largest size.
  const auto calls =
      std::max<std::uint64_t>(judged().metrics[endpoint.metric].repetitions.value_or(1), 1);
  return static_cast<double>(pairs) * static_cast<double>(calls) >= rules_.pairs_before_pass;
}

void Stopping::weigh_tail(const Endpoint& endpoint, const stats::Values& changes,
                          bool budget_is_spent, Look& look) const {
  if (endpoint.kind != Kind::kRatio) return;
  std::vector<stats::Values> tails{changes};
  // A rare wait costs no CPU time.
  if (view_ && endpoint.unit == "ms")
    tails.push_back(own_time_changes({series_.data(), changes.size()}));
  const double far = std::log(1.25);
  for (const auto& values : tails) {
    const stats::Values outliers = stats::far_from_median(values, far);
    if (stats::upper_tail_score(values, far) <
            (budget_is_spent ? kScoreThatBlocksPass : kScoreThatDelaysPass) &&
        !outliers_cross_threshold(endpoint, outliers, values.size(), budget_is_spent ? 3 : 2))
      continue;
    look.suspects_tail = true;
    look.has_worse_tail |= stats::surely_above(outliers, 0, alpha_);
  }
}

Stopping::Look Stopping::look_at(const BlockColumn& column, std::size_t pairs,
                                 bool budget_is_spent) const {
  // A change of exactly the threshold is within it, whichever way it was rounded.
  constexpr double kRounding = 1e-11;
  const Endpoint& endpoint = column.endpoint;
  const bool has_calls = has_enough_calls(endpoint, pairs);
  // Without ratios, more pairs change nothing, unless a count that is zero so far rises.
  if (column.values.empty())
    return {endpoint.verdict, has_calls || endpoint.exact || endpoint.verdict != Verdict::kPass};

  stats::Values changes(column.values.begin(),
                        column.values.begin() + static_cast<std::ptrdiff_t>(pairs));
  for (double& change : changes) change *= worse_is_higher(endpoint);
  const double limit = worse_is_higher(endpoint) * log_limit(endpoint) + kRounding;
  const bool is_beyond = stats::surely_above(changes, limit, alpha_);
  const bool is_within = stats::surely_below(changes, limit, alpha_);
  const double estimate = stats::interquartile_mean(changes);
  if (is_beyond && !is_within && estimate > limit) return {Verdict::kRegression, true};

  Look look;
  weigh_tail(endpoint, changes, budget_is_spent, look);
  look.is_final = look.has_worse_tail && has_calls;
  if (look.suspects_tail || !is_within || is_beyond || estimate > limit) return look;
  const bool is_precise = std::isinf(column.precision) ||
                          (stats::surely_above(changes, estimate - column.precision, alpha_) &&
                           stats::surely_below(changes, estimate + column.precision, alpha_));
  if (budget_is_spent || (has_calls && is_precise))
    return {.verdict = Verdict::kPass, .is_final = true, .is_early = !has_calls};
  return look;
}

Stopping::Stop Stopping::stop_of(const BlockColumn& column, bool budget_is_spent) const {
  if (const auto stop = stops_.find(column.endpoint.name); stop != stops_.end())
    return stop->second;
  // Only whole couples have both orders.
  const std::size_t pairs = series_.size() == 1 ? 1 : series_.size() / 2 * 2;
  return {pairs,
          look_at(column, pairs, budget_is_spent || std::cmp_equal(pairs, rules_.max_pairs))};
}

bool Stopping::is_done() const {
  const auto has_stopped = [&](const BlockColumn& column) {
    return !column.endpoint.gated || stops_.contains(column.endpoint.name);
  };
  return std::cmp_equal(series_.size(), rules_.max_pairs) ||
         (series_.size() >= fewest_pairs_ && std::ranges::all_of(table_, has_stopped));
}

bool Stopping::bounds_decide() const {
  const auto is_decided = [&](const BlockColumn& column) {
    return !column.endpoint.gated || stop_of(column, true).look.is_final;
  };
  return series_.size() >= fewest_pairs_ && std::ranges::all_of(table_, is_decided);
}

bool Stopping::has_regression() const {
  return std::ranges::any_of(
      stops_, [](const auto& stop) { return stop.second.look.verdict == Verdict::kRegression; });
}

Series Stopping::write_to(ScenarioResult& result, bool budget_is_spent, double seconds) const {
  std::size_t last_stop = 0;
  for (const auto& column : table_) {
    if (column.endpoint.gated)
      last_stop = std::max(last_stop, stop_of(column, budget_is_spent).pairs);
  }
  Series judged_pairs = series_;
  if (last_stop > 0) judged_pairs.resize(last_stop);
  result.pairs = judged_pairs.size();

  bool is_early = false;
  for (auto& column : block_table(judged(), benchmark_.metrics, judged_pairs, result)) {
    Endpoint& endpoint = column.endpoint;
    if (!column.values.empty() && !endpoint.gated)
      estimate_from(endpoint, column.values, 1 - judged().decision.confidence);
    if (is_all_exact(judged().decision) && !endpoint.gated && endpoint.estimate &&
        is_constant(column.values))
      endpoint.interval = {*endpoint.estimate, *endpoint.estimate};
    if (!column.values.empty() && endpoint.gated) {
      Stop stop =
          stops_.contains(endpoint.name)
              ? stops_.at(endpoint.name)
              : Stop{result.pairs, look_at(column, result.pairs, budget_is_spent || is_done())};
      estimate_from(endpoint, {column.values.data(), std::min(stop.pairs, column.values.size())},
                    alpha_);
      endpoint.verdict = stop.look.verdict;
      is_early |= stop.look.is_early;
      if (stop.look.has_worse_tail) {
        raise_doubt(endpoint, Doubt::kTail);
      } else if (stop.look.suspects_tail) {
        raise_doubt(endpoint, Doubt::kNoise,
                    {.cause = "the head had a few more slow runs than the base, which may be "
                              "chance; try a larger --budget"});
      } else if (endpoint.verdict == Verdict::kInconclusive && endpoint.interval &&
                 verdict_of_bounds(endpoint) == Verdict::kInconclusive) {
        raise_doubt(endpoint, Doubt::kNoise, {.seconds = is_done() ? 0 : seconds});
      }
    }
    result.endpoints.push_back(std::move(endpoint));
  }
  result.verdict = overall(result.endpoints);
  if (is_early && result.verdict == Verdict::kPass)
    result.notes.push_back(floor_not_reached(judged().decision));
  return judged_pairs;
}

}  // namespace benchpair
