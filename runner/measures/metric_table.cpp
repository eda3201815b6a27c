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
  if (sample.values.size() <= index) sample.values.resize(index + 1);
  sample.values[index] = std::move(readings);
}

Metric at_size(Metric metric, Size size) {
  if (!size) return metric;
  metric.group = metric.name;
  metric.name += fmt::format(":{}", *size);
  metric.size = static_cast<double>(*size);
  return metric;
}

}  // namespace benchpair
