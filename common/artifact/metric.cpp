#include "common/artifact/metric.hpp"

#include "common/support/text.hpp"
#include "common/support/units.hpp"

namespace benchpair {
namespace {

bool is_unit_of_time(std::string_view name) {
  const auto known = known_unit(name);
  return known && known->kept_in == "ms";
}

}  // namespace

MetricKind Metric::kind() const {
  if (unit == "ms") return MetricKind::kTime;
  if (unit == "B") return MetricKind::kSize;
  const auto slash = unit.find('/');
  if (slash == std::string::npos) return MetricKind::kCount;
  if (is_unit_of_time(unit.substr(0, slash))) return MetricKind::kTime;
  return is_unit_of_time(unit.substr(unit.rfind('/') + 1)) ? MetricKind::kRate : MetricKind::kCount;
}

MetricClock likely_clock(const Metric& metric) {
  if (!metric.is_speed()) return MetricClock::kNone;
  return contains(lowercase(metric.quantity), "cpu") ? MetricClock::kCpu : MetricClock::kStopwatch;
}

}  // namespace benchpair
