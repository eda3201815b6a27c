#include "common/protocols/rounds.hpp"

#include <algorithm>
#include <set>
#include <utility>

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
  if (view.benchmarks.size() != raw_->benchmarks.size()) view.benchmarks = raw_->benchmarks;
  const std::size_t parts = parts_.empty() ? raw_->parts.size() : parts_.size();
  view.slice = raw_->slice;
  view.reach.is_past_spot_checks = true;
  while (!raw_->parts.empty() && view.parts.size() < parts) {
    const std::size_t part = raw_part(view.parts.size());
    view.parts.push_back(raw_->parts[part]);
    if (part < raw_->reach.touched.size()) view.reach.touched.push_back(raw_->reach.touched[part]);
  }
  for (; declared_ < raw_->metrics.size(); ++declared_) {
    Metric metric = raw_->metrics[declared_];
    if (!parts_.empty()) {
      const auto place = std::ranges::lower_bound(parts_, metric.part);
      if (place == parts_.end() || *place != metric.part) continue;
      metric.part = static_cast<std::size_t>(place - parts_.begin());
    }
    metric.repetitions = layouts_ * std::max<std::uint64_t>(metric.repetitions.value_or(1), 1);
    metrics_by_part_[metric.part].push_back(metrics_.size());
    metrics_.push_back(declared_);
    view.metrics.push_back(std::move(metric));
  }
}

Sample Rounds::mean_of(const std::vector<const Sample*>& samples, std::size_t part) const {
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
  const auto own = metrics_by_part_.find(part);
  if (own == metrics_by_part_.end()) return mean;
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
    if (samples.size() == layouts_) round.samples[side] = mean_of(samples, round.part);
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
  // Rounds that confirm a regression have a budget of their own.
  if (raw_->decision.layouts > 1) view.setup_seconds = raw_->setup_seconds;
  const std::vector<Part> plain = parts_of(*raw_);
  const std::vector<Part> parts = parts_of(*raw_, true);
  for (std::size_t i = 0; i < std::max<std::size_t>(view.parts.size(), 1); ++i) {
    const std::size_t first = view.pairs.size();
    Series pairs;
    for (const Pair* pair : parts[raw_part(i)].pairs) {
      pairs.push_back(pair);
      if (!is_round(pairs)) break;
      if (pairs.size() < layouts_ && pair->rejected != Rejection::kClash) continue;
      Pair& round = view.pairs.emplace_back(Pair{.phase = pair->phase,
                                                 .first = pair->first,
                                                 .lockstep = pair->lockstep,
                                                 .trial = pair->trial,
                                                 .rejected = pair->rejected,
                                                 .part = i});
      for (const Pair* one : pairs) round.seconds += one->seconds;
      fold(std::exchange(pairs, {}), round);
    }
    // They are counted once, which may have been in the plain build.
    const PerSide<double> threads = threads_of(plain[raw_part(i)]);
    for (const Side side : kSides) {
      if (first == view.pairs.size() || threads[side] == 0) continue;
      if (auto& sample = view.pairs[first].samples[side]) sample->threads = threads[side];
    }
  }
  return view;
}

void Rounds::translate(Measurement& measurement) const {
  const auto translate_all = [&](std::vector<Estimate>& estimates) {
    for (auto& estimate : estimates) {
      estimate.metric = metrics_.at(estimate.metric);
      estimate.part = raw_part(estimate.part);
      if (estimate.stands_for) estimate.stands_for = metrics_.at(*estimate.stands_for);
      estimate.pairs *= layouts_;
      estimate.layouts = layouts_;
    }
  };
  translate_all(measurement.estimates);
  if (measurement.with_drifted) translate_all(measurement.with_drifted->estimates);
  for (auto& finding : measurement.findings) {
    if (finding.part) finding.part = raw_part(*finding.part);
  }
  Sampling& sampling = measurement.sampling;
  for (const auto& [part, choice] : std::exchange(sampling.pairings, {}))
    sampling.pairings[raw_part(part)] = choice;
  sampling.pairs *= layouts_;
  sampling.layouts = layouts_;
}

}  // namespace benchpair
