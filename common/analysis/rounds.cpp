#include "common/analysis/rounds.hpp"

#include <algorithm>
#include <set>

namespace benchpair {

void Rounds::declare(Scenario& view) {
  view.name = raw_->name;
  view.measure = raw_->measure;
  view.seed = raw_->seed;
  view.cpus = raw_->cpus;
  view.cpu_tick_ms = raw_->cpu_tick_ms;
  view.added = raw_->added;
  view.decision = raw_->decision;
  view.decision.layouts = 1;
  const std::size_t benchmarks = benchmarks_.empty() ? raw_->benchmarks.size() : benchmarks_.size();
  while (!raw_->benchmarks.empty() && view.benchmarks.size() < benchmarks)
    view.benchmarks.push_back(raw_->benchmarks[raw_benchmark(view.benchmarks.size())]);
  for (; declared_ < raw_->metrics.size(); ++declared_) {
    Metric metric = raw_->metrics[declared_];
    if (!benchmarks_.empty()) {
      const auto place = std::ranges::lower_bound(benchmarks_, metric.benchmark);
      if (place == benchmarks_.end() || *place != metric.benchmark) continue;
      metric.benchmark = static_cast<std::size_t>(place - benchmarks_.begin());
    }
    metric.repetitions = layouts_ * std::max<std::uint64_t>(metric.repetitions.value_or(1), 1);
    metrics_by_benchmark_[metric.benchmark].push_back(metrics_.size());
    metrics_.push_back(declared_);
    view.metrics.push_back(std::move(metric));
  }
}

Sample Rounds::mean_of(const std::vector<const Sample*>& samples, std::size_t benchmark) const {
  const auto count = static_cast<double>(samples.size());
  Sample mean{.threads = samples.front()->threads};
  for (const Sample* sample : samples) {
    mean.checksum += sample->checksum;
    mean.escaped |= sample->escaped;
    if (sample->cpus_used) mean.cpus_used = mean.cpus_used.value_or(0) + *sample->cpus_used / count;
    std::ranges::copy(sample->control_before, std::back_inserter(mean.control_before));
    std::ranges::copy(sample->control_after, std::back_inserter(mean.control_after));
    mean.spans.resize(std::max(mean.spans.size(), sample->spans.size()));
    for (std::size_t i = 0; i < sample->spans.size(); ++i) {
      const Span& span = sample->spans[i];
      mean.spans[i] += {span.timed_ms / count, span.own_ms / count, span.waited_ms / count};
    }
  }
  const auto own = metrics_by_benchmark_.find(benchmark);
  if (own == metrics_by_benchmark_.end()) return mean;
  mean.first_metric = own->second.front();
  mean.values.resize(own->second.back() - mean.first_metric + 1);
  for (const std::size_t metric : own->second) {
    stats::Values values;
    for (const Sample* sample : samples) {
      if (const auto value = value_of(*sample, metrics_[metric])) values.push_back(*value);
    }
    if (values.size() == samples.size())
      mean.values[metric - mean.first_metric] = {stats::mean(values)};
  }
  return mean;
}

void Rounds::fold(const Series& pairs, Pair& round) const {
  for (const Side side : kSides) {
    std::vector<const Sample*> samples;
    for (const Pair* pair : pairs) {
      if (const auto& sample = pair->samples[side]) samples.push_back(&*sample);
    }
    if (samples.size() == layouts_) round.samples[side] = mean_of(samples, round.benchmark);
  }
}

bool Rounds::is_round(const Series& pairs) const {
  const auto kind = [](const Pair* pair) {
    return std::tuple(pair->phase, pair->first, pair->lockstep, pair->trial);
  };
  std::set<std::size_t> seen;
  return std::ranges::all_of(pairs, [&](const Pair* pair) {
    return kind(pair) == kind(pairs.front()) && pair->layout <= layouts_ &&
           seen.insert(pair->layout).second;
  });
}

Scenario Rounds::view() {
  Scenario view;
  declare(view);
  const std::vector<Benchmark> benchmarks = benchmarks_of(*raw_, true);
  for (std::size_t i = 0; i < std::max<std::size_t>(view.benchmarks.size(), 1); ++i) {
    Series pairs;
    for (const Pair* pair : benchmarks[raw_benchmark(i)].pairs) {
      pairs.push_back(pair);
      if (!is_round(pairs)) break;
      if (pairs.size() < layouts_ && pair->rejected != Rejection::kClash) continue;
      Pair& round = view.pairs.emplace_back(Pair{.phase = pair->phase,
                                                 .first = pair->first,
                                                 .lockstep = pair->lockstep,
                                                 .trial = pair->trial,
                                                 .rejected = pair->rejected,
                                                 .benchmark = i});
      for (const Pair* part : pairs) round.seconds += part->seconds;
      fold(std::exchange(pairs, {}), round);
    }
  }
  return view;
}

void Rounds::translate(ScenarioResult& result) const {
  const auto translate_all = [&](std::vector<Endpoint>& endpoints) {
    for (auto& endpoint : endpoints) {
      endpoint.metric = metrics_.at(endpoint.metric);
      if (endpoint.stands_for) endpoint.stands_for = metrics_.at(*endpoint.stands_for);
      endpoint.pairs *= layouts_;
      endpoint.layouts = layouts_;
    }
  };
  translate_all(result.endpoints);
  if (result.sensitivity) translate_all(result.sensitivity->endpoints);
  result.pairs *= layouts_;
  result.layouts = layouts_;
}

}  // namespace benchpair
