#include <algorithm>
#include <cmath>

#include "common/analysis/block_table.hpp"
#include "common/analysis/doubt.hpp"
#include "common/analysis/first_rule.hpp"
#include "common/analysis/sequential.hpp"
#include "common/stats/median.hpp"

namespace benchpair::first_rule {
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
        table_(block_table(scenario, all_metrics(scenario), series, result)),
        alpha_(alpha_of(decision_, table_)) {
    if (!series.empty() && series.front()->lockstep) turns_ = turn_log_ratios(series);
  }

  /// Sets the verdicts of the gated endpoints after `pairs`, and tells whether they are final.
  bool look(std::size_t pairs, bool budget_is_spent) {
    bool all_pass = true;
    bool settled = false;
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
    endpoint.doubt.reset();
    set_estimate(endpoint, stats::median(values), stats::median_sequence(values, alpha_));
    endpoint.verdict = verdict_of_bounds(endpoint);
    if (endpoint.verdict == Verdict::kRegression) return true;
    if (!endpoint.interval) return false;

    const double tail = tail_score(endpoint, values);
    if (tail >= kTailBlocksPass) {
      endpoint.verdict = Verdict::kInconclusive;
      raise_doubt(endpoint, Doubt::kTail);
      return tail >= kTailIsClear &&
             std::cmp_greater_equal(pairs, decision_.as<SequentialRules>().pairs_before_pass);
    }
    if (endpoint.verdict == Verdict::kInconclusive) {
      raise_doubt(endpoint, Doubt::kNoise,
                  {.seconds = decision_.as<SequentialRules>().budget_seconds});
    } else if (!budget_is_spent &&
               (tail >= kTailDelaysPass || endpoint.half_width > column.precision)) {
      endpoint.verdict = Verdict::kInconclusive;
    }
    return false;
  }

  const Decision& decision_;
  Table table_;
  double alpha_;
  stats::Values turns_;
};

struct Stop {
  std::size_t pairs = 0;
  bool budget_is_spent = false;
  bool by_rule = false;
};

Stop first_stop(const Scenario& scenario, const Series& all, const Series& series) {
  const auto& rules = scenario.decision.as<SequentialRules>();
  ScenarioResult ignored;
  Rule rule(scenario, series, ignored);
  Stop stop;
  double seconds = 0;
  const auto most = std::min(series.size(), static_cast<std::size_t>(rules.max_pairs));
  for (const Pair* pair : all) {
    seconds += pair->seconds;
    if (stop.pairs == most || pair != series[stop.pairs]) continue;
    if (++stop.pairs % 2 != 0) continue;
    const bool is_spent =
        seconds >= rules.budget_seconds || std::cmp_greater_equal(stop.pairs, rules.max_pairs);
    const bool looks = std::exchange(stop.budget_is_spent, is_spent) != is_spent ||
                       is_look(stop.pairs) || stop.pairs == most;
    stop.by_rule = looks && rule.look(stop.pairs, stop.budget_is_spent);
    if (stop.by_rule) break;
  }
  stop.budget_is_spent |= std::cmp_greater_equal(stop.pairs, rules.max_pairs);
  return stop;
}

}  // namespace

void analyze_sequential(const Scenario& scenario, const Benchmark& whole, const Series& series,
                        ScenarioResult& result) {
  const Stop stop = first_stop(scenario, whole.pairs, series);
  const Series judged(series.begin(), series.begin() + static_cast<std::ptrdiff_t>(stop.pairs));
  Rule rule(scenario, judged, result);
  rule.look(stop.pairs, stop.budget_is_spent);
  rule.write_to(result);
  result.pairs = stop.pairs;

  remark_on_series(judged, rule.fewest_pairs(), stop.by_rule || stop.budget_is_spent, result);
  if (result.sampled_as_declared && result.verdict == Verdict::kPass &&
      std::cmp_less(stop.pairs, scenario.decision.as<SequentialRules>().pairs_before_pass))
    result.notes.push_back(floor_not_reached(scenario.decision));
}

}  // namespace benchpair::first_rule
