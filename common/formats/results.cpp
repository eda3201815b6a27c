#include "common/formats/results.hpp"

#include "common/artifact/limits.hpp"
#include "common/stats/summary.hpp"
#include "common/support/inert.hpp"
#include "common/support/units.hpp"

namespace benchpair::formats {
namespace {

std::set<std::string> benchmarks_of(const Results& results) {
  std::set<std::string> names;
  for (const auto& observed : results.series()) names.insert(observed.benchmark);
  return names;
}

}  // namespace

Readings Observed::pooled() const {
  Readings all;
  for (const auto& readings : processes) all.insert(all.end(), readings.begin(), readings.end());
  return all;
}

double Observed::mean() const {
  return calls > 0 ? total / calls : stats::mean(pooled());
}

Readings Observed::observations() const {
  if (processes.size() == 1) return processes.front();
  Readings medians;
  for (const auto& readings : processes) medians.push_back(stats::median(readings));
  return medians;
}

std::optional<double> milliseconds_in(std::string_view unit) {
  const auto known = known_unit(unit);
  return known && known->kept_in == "ms" ? std::optional(known->factor) : std::nullopt;
}

std::optional<Direction> direction_of(std::string_view unit) {
  const Strings parts = split(unit, "/");
  if (parts.empty()) return std::nullopt;
  if (milliseconds_in(parts.front())) return Direction::kLower;
  if (parts.size() > 1 && milliseconds_in(parts.back())) return Direction::kHigher;
  const bool is_cost = parts.back() == "op" || parts.front() == "B" || parts.front() == "bytes";
  return is_cost ? std::optional(Direction::kLower) : std::nullopt;
}

Quantity time_in(const json::Node& unit, std::string name) {
  const auto factor = milliseconds_in(unit.text());
  if (!factor) unit.fail(fmt::format("{} is not a unit of time", quote(unit.text())));
  return {std::move(name), "ms", *factor};
}

void Results::add(const std::string& benchmark, const Quantity& quantity, double value,
                  double calls) {
  value *= quantity.factor;
  if (!(value >= 0 && value <= kLargestReading)) return;
  const std::string name = valid_utf8(
      quantity.name == "time" || quantity.is_sole ? benchmark : benchmark + ' ' + quantity.name);
  const auto [entry, is_new] = places_.try_emplace(name, Place{series_.size(), process_});
  if (is_new)
    series_.push_back({benchmark,
                       {.name = name,
                        .quantity = quantity.name,
                        .unit = quantity.unit,
                        .better = quantity.better.value_or(Direction::kLower),
                        .knows_direction = quantity.better.has_value()}});
  auto& processes = series_[entry->second.index].processes;
  if (std::exchange(entry->second.process, process_) != process_ || is_new)
    processes.emplace_back();
  processes.back().push_back(value);
  series_[entry->second.index].calls += calls;
  series_[entry->second.index].total += calls * value;
}

void Results::add_summary(const std::string& benchmark, const Quantity& quantity, double mean,
                          std::optional<double> error, double calls) {
  const std::size_t known = series_.size();
  add(benchmark, quantity, mean, calls);
  if (error && series_.size() > known) series_.back().relative_error = mean > 0 ? *error / mean : 0;
}

void Results::mark_as_rate(const std::string& quantity) {
  for (auto& observed : series_) {
    if (observed.metric.quantity != quantity) continue;
    observed.metric.better = Direction::kHigher;
    observed.metric.knows_direction = true;
  }
}

void Results::fail(const std::string& benchmark, const std::string& cause) {
  if (failure_.empty())
    failure_ =
        fmt::format("{} failed{}{}", quote(benchmark), cause.empty() ? "" : ": ", one_line(cause));
}

const Observed* Results::find(const std::string& metric) const {
  const auto found = places_.find(metric);
  return found == places_.end() ? nullptr : &series_[found->second.index];
}

std::string Namesakes::name_for(const std::string& name, const std::string& identity) {
  auto& numbers = numbers_[name];
  const std::size_t number = numbers.try_emplace(identity, numbers.size() + 1).first->second;
  return number == 1 ? name : fmt::format("{} #{}", name, number);
}

std::string lacking_direction(const Decision& decision, const Metric& metric) {
  const Gate* gate = gate_for(decision, metric);
  if (gate == nullptr || gate->better || metric.knows_direction) return "";
  return fmt::format(
      "the results do not say whether more of {} is better; write the gate as {} or {}",
      quote(gate->metric), quote(gate->metric + ":higher"), quote(gate->metric + ":lower"));
}

void list_unmatched(const Results& base, const Results& head, Scenario& scenario) {
  std::set<std::string> skipped = base.skipped();
  skipped.insert(head.skipped().begin(), head.skipped().end());
  for (const auto& name : skipped) scenario.unmatched["skipped"].push_back(name);
  const PerSide<std::set<std::string>> names{benchmarks_of(base), benchmarks_of(head)};
  for (const Side side : kSides) {
    for (const auto& name : names[side]) {
      if (!names[other(side)].contains(name) && !skipped.contains(name))
        scenario.unmatched[side == Side::kHead ? "added" : "removed"].push_back(name);
    }
  }
}

}  // namespace benchpair::formats
