#include "common/protocols/blocks.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "common/protocols/block_table.hpp"
#include "common/protocols/part.hpp"
#include "common/stats/distributions.hpp"
#include "common/stats/max_t.hpp"

namespace benchpair {
namespace {

/// One scenario's share in one analysis of the family.
struct Tabulated {
  const Decision* decision = nullptr;
  Series blocks;
  std::vector<BlockColumn> table;

  [[nodiscard]] const BlocksRules& rules() const { return decision->as<BlocksRules>(); }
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

Series without_drifted(Series attempts, const Decision& decision) {
  std::erase_if(attempts, [&](const Pair* pair) { return drifted(*pair, decision); });
  return attempts;
}

bool is_too_wide(const Estimate& estimate) {
  return estimate.gated && estimate.precision && estimate.half_width > estimate.precision;
}

bool depends_on_order(const BlockColumn& column, const BlocksRules& rules) {
  return column.in_family && column.estimate.kind == Kind::kRatio &&
         std::abs(column.estimate.order_effect.value_or(0)) > std::log1p(rules.order_threshold);
}

void estimate_column(BlockColumn& column, const Tabulated& own, double critical) {
  Estimate& estimate = column.estimate;
  const auto mean = stats::stratified_mean(by_order(column.values, own.blocks));
  if (!column.in_family)
    critical =
        stats::t_critical(own.decision->confidence, static_cast<double>(own.blocks.size() - 2));
  const double half_width = critical * mean.standard_error;
  set_estimate(estimate, mean.estimate, {{mean.estimate - half_width, mean.estimate + half_width}});
  estimate.pairs = own.blocks.size();
  estimate.sd = mean.sd;
  estimate.order_effect = mean.order_effect;
  if (depends_on_order(column, own.rules())) estimate.reservation = Reservation::kOrder;
  // Its width is the better explanation.
  if (is_too_wide(estimate)) estimate.reservation = Reservation::kTooWide;
}

/// A size grid is three gates: runtime, slope and growth. One wide member holds its whole gate, and
/// an order effect at any size the whole scenario.
void hold_open_gates(Tabulated& own, bool holds_all) {
  std::set<Kind> open_gates;
  for (const auto& column : own.table) {
    if (column.estimate.group.empty()) continue;
    holds_all |= depends_on_order(column, own.rules());
    if (is_too_wide(column.estimate)) open_gates.insert(column.estimate.kind);
  }
  for (auto& column : own.table) {
    Estimate& estimate = column.estimate;
    estimate.is_held = holds_all || (!estimate.group.empty() && open_gates.contains(estimate.kind));
  }
}

Tabulated tabulate(const BlocksMember& member, bool with_drifted) {
  const Decision& decision = member.scenario->decision;
  Tabulated own{&decision,
                with_drifted ? member.attempts : without_drifted(member.attempts, decision)};
  if (own.blocks.empty()) return own;
  own.table = block_table(*member.scenario, all_metrics(*member.scenario), own.blocks);
  if (!has_minimum(own.blocks, own.rules())) {
    for (auto& column : own.table) column = {.estimate = std::move(column.estimate)};
  }
  return own;
}

std::vector<Estimates> estimate_family(std::span<const BlocksMember> members, bool with_drifted,
                                       double effort) {
  std::vector<Tabulated> all;
  std::vector<stats::ResampledGroup> groups;
  std::size_t values = 0;
  int resamples = 0;
  double confidence = 0;
  for (const auto& member : members) {
    const Tabulated& own = all.emplace_back(tabulate(member, with_drifted));
    auto& group = groups.emplace_back();
    group.random = {member.seed, member.scenario->name};
    for (const auto& column : own.table) {
      if (column.in_family) group.endpoints.push_back(by_order(column.values, own.blocks));
    }
    if (group.endpoints.empty()) continue;
    values += group.endpoints.size() * own.blocks.size();
    resamples = std::max(resamples, own.decision->resamples);
    confidence = std::max(confidence, own.decision->confidence);
  }

  resamples = affordable_resamples(resamples, values, effort);
  const auto family = values > 0 ? stats::max_t(groups, resamples, confidence) : stats::MaxT{};
  std::vector<Estimates> results;
  for (auto& own : all) {
    for (auto& column : own.table) {
      if (!column.values.empty()) estimate_column(column, own, family.critical);
    }
    hold_open_gates(own, !with_drifted && !has_all_blocks(own.blocks, *own.decision));
    Estimates& result =
        results.emplace_back(Estimates{.sampling = {.pairs = own.blocks.size(),
                                                    .resamples = resamples,
                                                    .degenerate_resamples = family.degenerate}});
    for (auto& column : own.table) result.estimates.push_back(std::move(column.estimate));
  }
  return results;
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

bool has_all_blocks(const Series& attempts, const Decision& decision) {
  const Series blocks = without_drifted(attempts, decision);
  const auto& rules = decision.as<BlocksRules>();
  return std::ssize(blocks) >= rules.blocks && has_minimum(blocks, rules);
}

std::vector<Estimates> estimate_blocks(std::span<const BlocksMember> members, double effort) {
  std::vector<Estimates> results = estimate_family(members, false, effort);
  bool any_drifted = false;
  for (std::size_t i = 0; i < results.size(); ++i) {
    Sampling& sampling = results[i].sampling;
    sampling.rejected_attempts = members[i].attempts.size() - sampling.pairs;
    any_drifted |= sampling.rejected_attempts > 0;
  }
  if (!any_drifted) return results;

  std::vector<Estimates> with_drifted = estimate_family(members, true, effort);
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (results[i].sampling.rejected_attempts > 0)
      results[i].with_drifted = {with_drifted[i].sampling.pairs,
                                 std::move(with_drifted[i].estimates)};
  }
  return results;
}

}  // namespace benchpair
