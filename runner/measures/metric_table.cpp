#include "runner/measures/metric_table.hpp"

#include "common/artifact/limits.hpp"
#include "common/support/inert.hpp"

namespace benchpair {

std::size_t MetricTable::add(Scenario& record, Metric metric) {
  if (const auto known = indexes_.find(metric.name); known != indexes_.end()) return known->second;
  if (record.metrics.size() == kMostMetrics / 2)
    throw RunError("a scenario may have {} metrics", kMostMetrics / 2);
  indexes_.emplace(metric.name, record.metrics.size());
  record.metrics.push_back(std::move(metric));
  return record.metrics.size() - 1;
}

void MetricTable::put(Scenario& record, Sample& sample, Metric metric, Readings readings) {
  for (const double reading : readings) {
    if (!(reading >= 0 && reading <= kLargestReading)) {
      throw RunError("{} was reported as {}, but a metric must be from 0 to {}", quote(metric.name),
                     reading, kLargestReading);
    }
  }
  const std::size_t index = add(record, std::move(metric));
  // One benchmark's sample does not spell out that it has nothing for all those before it.
  if (sample.values.empty() && !record.benchmarks.empty()) sample.first_metric = index;
  for (; sample.first_metric > index; --sample.first_metric)
    sample.values.emplace(sample.values.begin());
  const std::size_t place = index - sample.first_metric;
  if (sample.values.size() <= place) sample.values.resize(place + 1);
  sample.values[place] = std::move(readings);
}

std::vector<Slot> slots_of(const Scenario& record, Batch batch, std::size_t benchmarks) {
  std::vector<Slot> slots;
  for (Pair* pair : batch) {
    if (!record.benchmarks.empty()) slots.push_back({pair->benchmark, pair});
    for (std::size_t i = 0; record.benchmarks.empty() && i < benchmarks; ++i)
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
