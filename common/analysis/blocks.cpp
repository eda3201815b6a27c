#include "common/analysis/blocks.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "common/analysis/benchmark.hpp"
#include "common/analysis/block_table.hpp"
#include "common/analysis/doubt.hpp"
#include "common/analysis/effort.hpp"
#include "common/stats/distributions.hpp"
#include "common/stats/max_t.hpp"

namespace benchpair {
namespace {

/// One scenario's part in one analysis of the family.
struct Part {
  const BlocksMember* member = nullptr;
  Series blocks;
  std::vector<BlockColumn> table;
  ScenarioResult result;

  [[nodiscard]] const Decision& decision() const { return member->scenario->decision; }
  [[nodiscard]] const BlocksRules& rules() const { return decision().as<BlocksRules>(); }
};

stats::Strata by_order(const stats::Values& values, const Series& blocks) {
  stats::Strata strata;
  for (std::size_t i = 0; i < values.size(); ++i) {
    strata.at(blocks[i]->first == Side::kBase ? 0 : 1).push_back(values[i]);
  }
  return strata;
}

bool has_minimum(const Series& blocks, const BlocksRules& rules) {
  const auto base_first = std::ranges::count(blocks, Side::kBase, &Pair::first);
  return std::min(base_first, std::ssize(blocks) - base_first) >= rules.minimum_blocks / 2;
}

bool is_too_wide(const BlockColumn& column) {
  return column.endpoint.half_width.value_or(0) > column.precision;
}

bool depends_on_order(const BlockColumn& column, const BlocksRules& rules) {
  return column.in_family && column.endpoint.kind == Kind::kRatio &&
         std::abs(column.endpoint.order_effect.value_or(0)) > std::log1p(rules.order_threshold);
}

void judge(BlockColumn& column, const Part& part, double critical) {
  Endpoint& endpoint = column.endpoint;
  const auto mean = stats::stratified_mean(by_order(column.values, part.blocks));
  if (!column.in_family) {
    critical =
        stats::t_critical(part.decision().confidence, static_cast<double>(part.blocks.size() - 2));
  }
  const double half_width = critical * mean.standard_error;
  set_estimate(endpoint, mean.estimate, {{mean.estimate - half_width, mean.estimate + half_width}});
  endpoint.sd = mean.sd;
  endpoint.order_effect = mean.order_effect;
  // Where the interval is too wide, its width is the better explanation.
  if (depends_on_order(column, part.rules()) && !(endpoint.gated && is_too_wide(column))) {
    raise_doubt(endpoint, Doubt::kOrder);
    return;
  }
  if (!endpoint.gated) return;
  if (!is_too_wide(column)) endpoint.verdict = verdict_of_bounds(endpoint);
  if (endpoint.verdict == Verdict::kInconclusive) {
    raise_doubt(endpoint, is_surely_worse(endpoint) ? Doubt::kSize : Doubt::kNoise,
                {Protocol::kBlocks, part.blocks.size(), column.precision});
  } else if (endpoint.kind == Kind::kGrowth && endpoint.verdict == Verdict::kRegression &&
             endpoint.sides.base && endpoint.sides.base->median > endpoint.limit) {
    endpoint.reason = "the base exceeds this growth too";
  }
}

/// A size grid is judged as three gates: runtime, slope and growth. One wide member leaves its
/// whole gate open, and an order effect at any size the whole scenario.
Verdict scenario_verdict(const Part& part) {
  std::set<Kind> open_gates;
  for (const auto& column : part.table) {
    if (column.endpoint.group.empty()) continue;
    if (depends_on_order(column, part.rules())) return Verdict::kInconclusive;
    if (column.endpoint.gated && is_too_wide(column)) open_gates.insert(column.endpoint.kind);
  }
  Verdict verdict = Verdict::kReportOnly;
  for (const auto& column : part.table) {
    const Endpoint& endpoint = column.endpoint;
    const bool open = !endpoint.group.empty() && open_gates.contains(endpoint.kind);
    verdict = std::max(verdict, open ? Verdict::kInconclusive : endpoint.verdict);
  }
  return verdict;
}

Part tabulate(const BlocksMember& member, bool with_drifted) {
  Part part{.member = &member};
  for (const Pair* pair : member.attempts) {
    if (with_drifted || !drifted(*pair, part.decision())) part.blocks.push_back(pair);
  }
  part.result.pairs = part.blocks.size();
  if (part.blocks.empty()) return part;
  part.table =
      block_table(*member.scenario, all_metrics(*member.scenario), part.blocks, part.result);
  if (!has_minimum(part.blocks, part.rules())) {
    for (auto& column : part.table) column = {.endpoint = std::move(column.endpoint)};
  }
  return part;
}

std::vector<Part> analyze_family(std::span<const BlocksMember> members, bool with_drifted,
                                 double effort) {
  std::vector<Part> parts;
  std::vector<stats::ResampledGroup> groups;
  std::size_t values = 0;
  int resamples = 0;
  double confidence = 0;
  for (const auto& member : members) {
    const Part& part = parts.emplace_back(tabulate(member, with_drifted));
    auto& group = groups.emplace_back();
    group.random = {member.seed, member.scenario->name};
    for (const auto& column : part.table) {
      if (column.in_family) group.endpoints.push_back(by_order(column.values, part.blocks));
    }
    if (group.endpoints.empty()) continue;
    values += group.endpoints.size() * part.blocks.size();
    resamples = std::max(resamples, part.decision().resamples);
    confidence = std::max(confidence, part.decision().confidence);
  }
  resamples = affordable_resamples(resamples, values, effort);
  const auto family = values > 0 ? stats::max_t(groups, resamples, confidence) : stats::MaxT{};

  for (auto& part : parts) {
    for (auto& column : part.table) {
      if (!column.values.empty()) judge(column, part, family.critical);
    }
    part.result.verdict =
        has_minimum(part.blocks, part.rules()) ? scenario_verdict(part) : Verdict::kInconclusive;
    part.result.resamples = resamples;
    part.result.degenerate_resamples = family.degenerate;
    for (auto& column : part.table) part.result.endpoints.push_back(std::move(column.endpoint));
  }
  return parts;
}

void report_shortfall(const Part& part, ScenarioResult& result) {
  const BlocksRules& rules = part.rules();
  const std::size_t attempts = part.member->attempts.size();
  if (std::ssize(part.blocks) >= rules.blocks && has_minimum(part.blocks, rules)) return;
  std::string why = fmt::format("{} of the {} pairs, half in each order, that it needs",
                                part.blocks.size(), rules.blocks);
  if (result.rejected_attempts > 0) {
    why += fmt::format(
        ": {} of {} attempts ({}) drifted by more than {}; try a quieter machine, or a higher "
        "--max-attempts",
        result.rejected_attempts, attempts,
        percent(static_cast<double>(result.rejected_attempts) / static_cast<double>(attempts)),
        percent(rules.drift_threshold));
  }
  result.fall_short({"it has " + why});
  result.verdict = Verdict::kInconclusive;
}

}  // namespace

bool drifted(const Pair& pair, const Decision& decision) {
  if (decision.protocol() != Protocol::kBlocks) return false;
  const auto& rules = decision.as<BlocksRules>();
  return std::ranges::any_of(kSides, [&](Side side) {
    const auto& sample = pair.samples[side];
    if (!sample || sample->control_before.empty() || sample->control_after.empty()) return false;
    const double before = stats::median(sample->control_before);
    return std::abs(stats::median(sample->control_after) - before) > rules.drift_threshold * before;
  });
}

void analyze_blocks(std::span<const BlocksMember> members, double effort) {
  bool any_drifted = false;
  for (auto& part : analyze_family(members, false, effort)) {
    ScenarioResult& result = *part.member->result;
    result.verdict = part.result.verdict;
    result.pairs = part.result.pairs;
    result.endpoints = std::move(part.result.endpoints);
    result.sampled_as_declared &= part.result.sampled_as_declared;
    result.resamples = part.result.resamples;
    result.degenerate_resamples = part.result.degenerate_resamples;
    result.rejected_attempts = part.member->attempts.size() - part.blocks.size();
    any_drifted |= result.rejected_attempts > 0;
    report_shortfall(part, result);
  }
  if (!any_drifted) return;

  for (auto& part : analyze_family(members, true, effort)) {
    ScenarioResult& result = *part.member->result;
    if (result.rejected_attempts == 0) continue;
    result.sensitivity = {part.result.verdict, part.blocks.size(),
                          std::move(part.result.endpoints)};
    if (!result.sampled_as_declared) continue;
    const bool agree = part.result.verdict == result.verdict;
    result.notes.push_back(
        {fmt::format("{} of {} attempts drifted and were retried; without them the verdict is {}, "
                     "and with them "
                     "{}{}",
                     result.rejected_attempts, part.blocks.size(), name_of(result.verdict),
                     name_of(part.result.verdict), agree ? " too" : ", so it cannot be trusted"),
         "", Shown::kInDetails});
    if (agree) continue;
    result.verdict = Verdict::kInconclusive;
    for (auto& endpoint : result.endpoints) {
      if (endpoint.gated && !endpoint.doubt) raise_doubt(endpoint, Doubt::kDrift);
    }
  }
}

}  // namespace benchpair
