#include "runner/measures/metric_table.hpp"

#include "common/artifact/limits.hpp"
#include "common/support/inert.hpp"

namespace benchpair {

std::size_t MetricTable::add(Scenario& record, Metric metric) {
  if (const auto known = indexes_.find(metric.name); known != indexes_.end()) return known->second;
  if (record.metrics.size() == kMostMetrics)
    throw RunError("a scenario may have {} metrics", kMostMetrics);
  indexes_.emplace(metric.name, record.metrics.size());
  if (metric.clock == MetricClock::kNone) metric.clock = likely_clock(metric);
  record.metrics.push_back(std::move(metric));
  return record.metrics.size() - 1;
}

void MetricTable::put(Scenario& record, Sample& sample, Metric metric,
                      const std::vector<Reading>& readings) {
  Readings values;
  Readings factors;
  for (const auto& [reading, factor] : readings) {
    values.push_back(reading);
    factors.push_back(factor);
    if (!(reading >= 0 && reading <= kLargestReading)) {
      throw RunError("{} was reported as {}, but a metric must be from 0 to {}", quote(metric.name),
                     reading, kLargestReading);
    }
  }
  const std::size_t index = add(record, std::move(metric));
  // One benchmark's sample does not spell out that it has nothing for all those before it.
  if (sample.values.empty() && !record.parts.empty()) sample.first_metric = index;
  for (; sample.first_metric > index; --sample.first_metric) {
    sample.values.emplace(sample.values.begin());
    if (!sample.factors.empty()) sample.factors.emplace(sample.factors.begin());
  }
  const std::size_t place = index - sample.first_metric;
  if (sample.values.size() <= place) sample.values.resize(place + 1);
  sample.values[place] = std::move(values);
  if (std::ranges::count(factors, 1) == std::ssize(factors)) return;
  if (sample.factors.size() <= place) sample.factors.resize(place + 1);
  sample.factors[place] = std::move(factors);
}

Reading mean_of(std::span<const Reading> readings) {
  double read = 0;
  double real = 0;
  for (const auto& reading : readings) {
    read += reading.value;
    real += reading.real();
  }
  return {read / static_cast<double>(readings.size()), read > 0 ? real / read : 1};
}

std::vector<Slot> slots_of(const Scenario& record, Batch batch, std::size_t benchmarks) {
  std::vector<Slot> slots;
  for (Pair* pair : batch) {
    if (!record.parts.empty()) slots.push_back({pair->part, pair});
    for (std::size_t i = 0; record.parts.empty() && i < benchmarks; ++i)
      slots.push_back({i, pair, i});
  }
  return slots;
}

Sample& sample_in(Pair& pair, Side side) {
  auto& sample = pair.samples[side];
  return sample ? *sample : sample.emplace();
}

Span& span_at(Sample& sample, std::size_t place) {
  if (sample.spans.size() <= place) sample.spans.resize(place + 1);
  return sample.spans[place];
}

Metric at_size(Metric metric, Size size) {
  if (!size) return metric;
  metric.group = metric.name;
  metric.name += fmt::format(":{}", *size);
  metric.size = static_cast<double>(*size);
  return metric;
}

}  // namespace benchpair
