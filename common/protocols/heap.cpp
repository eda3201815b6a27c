#include "common/protocols/heap.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "common/artifact/gates.hpp"
#include "common/artifact/measure.hpp"
#include "common/evidence/constants.hpp"
#include "common/protocols/block_table.hpp"
#include "common/protocols/exact.hpp"
#include "common/protocols/mean_change.hpp"
#include "common/protocols/part.hpp"
#include "common/stats/betting.hpp"

namespace benchpair {

std::vector<std::optional<std::size_t>> heap_subjects(const Scenario& scenario) {
  const bool is_command = traits_of(scenario.measure).harness == Harness::kCommand;
  using Work = std::pair<std::optional<std::size_t>, std::optional<double>>;
  std::map<Work, std::optional<std::size_t>> first;
  for (std::size_t i = 0; i < scenario.metrics.size(); ++i) {
    const Metric& metric = scenario.metrics[i];
    if (is_command || metric.is_time()) first.try_emplace({metric.benchmark, metric.size}, i);
  }
  std::vector<std::optional<std::size_t>> subjects;
  for (const auto& metric : scenario.metrics)
    subjects.push_back(first[{metric.benchmark, metric.size}]);
  return subjects;
}

PerSide<stats::Values> figures_of(const HeapSeries& series, HeapFigure figure) {
  PerSide<stats::Values> values;
  for (const Side side : kSides) {
    for (const auto& count : series.counts[side]) {
      if (const auto value = count.figure(figure)) values[side].push_back(*value);
    }
  }
  return values;
}

HeapGates::HeapGates(const Scenario& scenario) : scenario_(scenario), decision_(scenario.decision) {
  std::erase_if(decision_.gates, [&](const Gate& gate) { return !is_heap_gate(scenario, gate); });
  if (decision_.gates.empty() || scenario.added) return;
  std::set<std::string> selecting;
  std::size_t estimates = 0;
  const auto subjects = heap_subjects(scenario);
  for (std::size_t subject = 0; subject < subjects.size(); ++subject) {
    if (subjects[subject] != subject) continue;
    const Scenario view = empty_view(subject);
    for (std::size_t i = 0; i < view.metrics.size(); ++i) {
      selecting.insert({view.metrics[i].name, view.metrics[i].quantity});
      const Gate* gate = gate_for(view, view.metrics[i]);
      if (gate == nullptr) continue;
      subjects_[subject].push_back(kHeapFigures.at(i));
      estimates += 1 + (gate->max ? 1U : 0U) + (gate->min ? 1U : 0U);
    }
  }
  for (const auto& gate : decision_.gates) {
    if (!selecting.contains(gate.metric)) idle_.push_back(gate.metric);
  }
  const auto* rules = std::get_if<SequentialRules>(&decision_.rules);
  alpha_ = (1 - decision_.confidence) / (rules != nullptr ? rules->family : 1) /
           scenario.slice.count / static_cast<double>(std::max<std::size_t>(estimates, 1));
}

Scenario HeapGates::empty_view(std::size_t subject) const {
  const Metric& timed = scenario_.metrics.at(subject);
  Scenario view{.decision = decision_};
  const std::string work = timed.benchmark ? scenario_.benchmarks.at(*timed.benchmark).name : "";
  const std::string size = timed.size ? fmt::format(":{}", *timed.size) : "";
  for (const HeapFigure figure : kHeapFigures) {
    const std::string quantity(name_of(figure));
    view.metrics.push_back(
        {.name = timed.benchmark ? work + size + ' ' + quantity : quantity + size,
         .quantity = quantity,
         .unit = unit_of(figure),
         .benchmark =
             timed.benchmark ? std::optional(view.benchmarks.index_of(work)) : std::nullopt});
  }
  return view;
}

Scenario HeapGates::view_of(const HeapSeries& series) const {
  Scenario view = empty_view(series.metric);
  view.pairs.resize(series.counts.head.size());
  for (std::size_t i = 0; i < view.pairs.size(); ++i) {
    for (const Side side : kSides) {
      Sample& sample = view.pairs[i].samples[side].emplace();
      for (const HeapFigure figure : kHeapFigures) {
        const auto value = series.counts[side].at(i).figure(figure);
        sample.values.push_back(value ? Readings{*value} : Readings());
      }
    }
  }
  return view;
}

std::vector<Estimate> HeapGates::estimates(const HeapSeries& series) const {
  const Scenario view = view_of(series);
  const Part part = parts_of(view).front();
  std::vector<Estimate> estimates;
  if (part.pairs.empty()) return estimates;
  for (auto& [estimate, values, in_family, readings] :
       block_table(view, part.metrics, part.pairs)) {
    if (readings.head.empty() && !estimate.gated) continue;
    estimate.heap = kHeapFigures.at(estimate.metric);
    estimate.metric = series.metric;
    estimate.stands_for = std::nullopt;
    estimate.precision = std::nullopt;
    estimate.part = scenario_.metrics[series.metric].part;
    estimate.reached = is_reached(scenario_, estimate.part);
    estimate.pairs = part.pairs.size();
    if (estimate.pairs >= kExactPairs && is_constant(readings.base) && is_constant(readings.head)) {
      estimate.exact = true;
      if (!values.empty()) set_exactly(estimate, readings.head.front() / readings.base.front());
    } else if (!values.empty()) {
      estimate_from(estimate, values, estimate.gated ? alpha_ : 1 - decision_.confidence);
      if (estimate.gated && estimate.pairs > 1)
        estimate.mean = paired_mean(estimate, readings, false);
    }
    estimate.is_spot_check = estimate.reached == false && estimate.pairs == 1;
    if (decision_.protocol() == Protocol::kTrials) estimate.gated = false;
    estimates.push_back(std::move(estimate));
  }
  return estimates;
}

std::size_t HeapGates::fewest_pairs(const Estimate& estimate) const {
  const bool looks_the_same =
      estimate.estimate ? !is_beyond(estimate, *estimate.estimate, estimate.limit.value_or(1))
                        : position_of(estimate) == Position::kWithin;
  if (estimate.reached == false && looks_the_same) return 1;
  if (estimate.exact) return kExactPairs;
  return std::max(stats::fewest_for_centre(alpha_),
                  static_cast<std::size_t>(SequentialRules().processes_before_pass));
}

}  // namespace benchpair
