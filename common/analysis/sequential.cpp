#include "common/analysis/sequential.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "common/analysis/block_table.hpp"
#include "common/analysis/pairing.hpp"
#include "common/stats/median.hpp"

namespace benchpair {
namespace {

// Scores of a worse tail. Three lone slow runs of the head score 1.73, five 2.24, and nine 3.
constexpr double kTailDelaysPass = 1.7;
constexpr double kTailBlocksPass = 2.2;
constexpr double kTailIsClear = 2.95;

using Table = std::vector<BlockColumn>;

/// Each gated endpoint's share of the suite's error rate.
double alpha_of(const Decision& decision, const Table& table) {
  const auto members =
      std::ranges::count_if(table, [](const BlockColumn& column) { return column.endpoint.gated; });
  return (1 - decision.confidence) / decision.as<SequentialRules>().family /
         static_cast<double>(std::max<std::ptrdiff_t>(members, 1));
}

/// The stopping rule over the leading pairs of one series.
class Rule {
 public:
  Rule(const Scenario& scenario, const Series& series, ScenarioResult& result)
      : decision_(scenario.decision),
        table_(block_table(scenario, series, result)),
        alpha_(alpha_of(decision_, table_)) {
    if (!series.empty() && series.front()->lockstep) turns_ = turn_log_ratios(series);
  }

  /// Sets the verdicts of the gated endpoints after `pairs`, and tells whether they are final.
  bool look(std::size_t pairs, bool budget_is_spent) {
    bool all_pass = true;
    bool settled = false;
    worse_tail_ = false;
    for (auto& column : table_) {
      Endpoint& endpoint = column.endpoint;
      if (!endpoint.gated) continue;
      if (!column.values.empty()) settled |= judge(column, pairs, budget_is_spent);
      // Without ratios, more pairs change nothing.
      settled |= column.values.empty() && endpoint.verdict != Verdict::kPass;
      all_pass &= endpoint.verdict == Verdict::kPass;
    }
    const bool may_pass =
        budget_is_spent ||
        std::cmp_greater_equal(pairs, decision_.as<SequentialRules>().pairs_before_pass);
    return pairs >= stats::fewest_for_sequence(alpha_) && (settled || (all_pass && may_pass));
  }

  void write_to(ScenarioResult& result) {
    for (auto& column : table_) {
      Endpoint& endpoint = column.endpoint;
      if (!endpoint.gated && !column.values.empty()) {
        set_estimate(endpoint, stats::median(column.values),
                     stats::median_sequence(column.values, 1 - decision_.confidence));
      }
      result.endpoints.push_back(std::move(endpoint));
    }
    result.verdict = overall(result.endpoints);
    result.beyond_noise = worse_tail_;
  }

  [[nodiscard]] std::size_t fewest_pairs() const { return stats::fewest_for_sequence(alpha_); }

 private:
  static stats::Values leading(const stats::Values& values, std::size_t count) {
    return {values.begin(), values.begin() + static_cast<std::ptrdiff_t>(count)};
  }

  [[nodiscard]] double tail_score(const Endpoint& endpoint, const stats::Values& values) const {
    const double far = std::log(1.25);
    if (endpoint.kind != Kind::kRatio) return 0;
    const double score =
        stats::upper_tail_score(values, far) * (endpoint.better == Direction::kLower ? 1 : -1);
    if (turns_.empty() || endpoint.unit != "ms") return score;
    return std::max(score, stats::upper_tail_score(leading(turns_, values.size()), far));
  }

  /// Returns true when the endpoint alone ends the scenario.
  bool judge(BlockColumn& column, std::size_t pairs, bool budget_is_spent) {
    Endpoint& endpoint = column.endpoint;
    const stats::Values values = leading(column.values, pairs);
    endpoint.interval.reset();
    endpoint.reason.clear();
    set_estimate(endpoint, stats::median(values), stats::median_sequence(values, alpha_));
    endpoint.verdict = verdict_of_bounds(endpoint);
    if (endpoint.verdict == Verdict::kRegression) return true;
    if (!endpoint.interval) return false;

    const double tail = tail_score(endpoint, values);
    if (tail >= kTailBlocksPass) {
      endpoint.verdict = Verdict::kInconclusive;
      endpoint.reason =
          "the head has rare runs that are much worse, which the base lacks and a median hides; "
          "compare the p95, "
          "or weigh them in with --protocol blocks";
      worse_tail_ = true;
      return tail >= kTailIsClear &&
             std::cmp_greater_equal(pairs, decision_.as<SequentialRules>().pairs_before_pass);
    }
    if (endpoint.verdict == Verdict::kInconclusive) {
      explain_span(endpoint, pairs);
    } else if (!budget_is_spent &&
               (tail >= kTailDelaysPass || endpoint.half_width > column.precision)) {
      endpoint.verdict = Verdict::kInconclusive;
    }
    return false;
  }

  static void explain_span(Endpoint& endpoint, std::size_t pairs) {
    endpoint.reason = fmt::format(
        "after {} the interval still spans the threshold; try a larger --budget, a quieter machine "
        "or another --threshold",
        count_of(pairs, "pair"));
  }

  const Decision& decision_;
  Table table_;
  double alpha_;
  stats::Values turns_;
  bool worse_tail_ = false;
};

struct Stop {
  std::size_t pairs = 0;
  bool budget_is_spent = false;
  bool by_rule = false;
};

Stop first_stop(const Scenario& scenario, std::span<const Pair> all, const Series& series) {
  ScenarioResult ignored;
  Rule rule(scenario, series, ignored);
  Looks looks(scenario.decision.as<SequentialRules>());
  Stop stop;
  double seconds = 0;
  const auto most = std::min(
      series.size(), static_cast<std::size_t>(scenario.decision.as<SequentialRules>().max_pairs));
  for (const auto& pair : all) {
    seconds += pair.seconds;
    if (stop.pairs == most || &pair != series[stop.pairs]) continue;
    stop.by_rule = looks.is_due(++stop.pairs, seconds) && rule.look(stop.pairs, looks.is_spent());
    if (stop.by_rule) break;
  }
  stop.budget_is_spent = looks.is_spent();
  return stop;
}

/// Both orders in every two pairs, or a penalty for running first would move the median.
bool is_balanced(const Series& series) {
  for (std::size_t i = 1; i < series.size(); i += 2) {
    if (series[i]->first == series[i - 1]->first) return false;
  }
  return true;
}

}  // namespace

bool Looks::is_due(std::size_t pairs, double seconds) {
  if (pairs == 0 || pairs % 2 != 0) return false;
  const bool is_full = std::cmp_greater_equal(pairs, rules_.max_pairs);
  const bool was_spent = std::exchange(is_spent_, is_full || seconds >= rules_.budget_seconds);
  // Every second pair at first, then about every 3% more, so that a long series stays cheap.
  return is_full || was_spent != is_spent_ ||
         pairs % std::max<std::size_t>(2, std::bit_floor(pairs) / 32) == 0;
}

std::size_t fewest_pairs(const Scenario& scenario, const Series& series) {
  ScenarioResult ignored;
  return Rule(scenario, series, ignored).fewest_pairs();
}

bool stops_after(const Scenario& scenario, const Series& series, bool budget_is_spent) {
  ScenarioResult ignored;
  return Rule(scenario, series, ignored).look(series.size(), budget_is_spent);
}

void analyze_sequential(const Scenario& scenario, std::span<const Pair> all, const Series& series,
                        ScenarioResult& result) {
  if (series.empty()) {
    result.fall_short({"no pair was measured as declared"});
    return;
  }
  const Stop stop = first_stop(scenario, all, series);
  const Series judged(series.begin(), series.begin() + static_cast<std::ptrdiff_t>(stop.pairs));
  Rule rule(scenario, judged, result);
  rule.look(stop.pairs, stop.budget_is_spent);
  rule.write_to(result);
  result.pairs = stop.pairs;

  if (!is_balanced(judged)) {
    result.fall_short({"the order of the sides was not balanced"});
  } else if (stop.pairs < rule.fewest_pairs()) {
    result.fall_short({fmt::format("it has {}, and an interval needs {}; raise --budget",
                                   count_of(stop.pairs, "pair"), rule.fewest_pairs())});
  } else if (!stop.by_rule && !stop.budget_is_spent) {
    result.fall_short(
        {fmt::format("the series was cut short after {}, before its rule or its budget ended it",
                     count_of(stop.pairs, "pair"))});
  } else if (result.verdict == Verdict::kPass &&
             std::cmp_less(stop.pairs, scenario.decision.as<SequentialRules>().pairs_before_pass)) {
    result.notes.push_back(
        {fmt::format("the budget ended before {} pairs, so rare slow runs were not ruled out",
                     scenario.decision.as<SequentialRules>().pairs_before_pass)});
  }
  if (result.sampled_as_declared) return;
  for (auto& endpoint : result.endpoints) {
    if (endpoint.verdict == Verdict::kPass) endpoint.verdict = Verdict::kInconclusive;
  }
}

}  // namespace benchpair
