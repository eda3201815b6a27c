#include "common/formats/results.hpp"

#include <numeric>

#include "common/artifact/gates.hpp"
#include "common/artifact/limits.hpp"
#include "common/stats/summary.hpp"
#include "common/support/inert.hpp"
#include "common/support/units.hpp"

namespace benchpair::formats {
namespace {

/// What is counted in "kops" or "Mbit", and how many of it.
std::pair<std::string, double> without_prefix(const std::string& counted) {
  static const std::map<char, double> prefixes{
      {'k', 1e3}, {'K', 1e3}, {'M', 1e6}, {'G', 1e9}, {'B', 1e9}};
  static const Strings nouns =
      split("op ops it iter req reqs msg msgs item items elem elems row rows bit bits flop flops");
  const std::string rest(
      trim(std::string_view(counted).substr(std::min<std::size_t>(counted.size(), 1))));
  const bool has_one = !counted.empty() && prefixes.contains(counted[0]) &&
                       (rest.empty() || std::ranges::count(nouns, lowercase(rest)) > 0);
  return has_one ? std::pair(rest.empty() ? "ops" : lowercase(rest), prefixes.at(counted[0]))
                 : std::pair(counted, 1.0);
}

/// With the rates that have a name of their own spelt out.
std::string with_a_slash(const std::string& unit) {
  static const std::map<std::string, std::string> rates{
      {"hz", "ops/s"},     {"khz", "kops/s"},  {"mhz", "Mops/s"},    {"iops", "ops/s"},
      {"fps", "frames/s"}, {"rps", "req/s"},   {"qps", "queries/s"}, {"tps", "transactions/s"},
      {"bps", "bit/s"},    {"kbps", "kbit/s"}, {"mbps", "Mbit/s"},   {"gbps", "Gbit/s"}};
  const auto found = rates.find(lowercase(unit));
  return found != rates.end() ? found->second : replace_all(unit, " per ", "/");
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

std::optional<Quantity> speed_in(const std::string& unit) {
  const Strings parts = split(with_a_slash(unit), "/");
  if (parts.empty()) return std::nullopt;
  if (const auto factor = milliseconds_in(parts[0])) return Quantity{"time", "ms", *factor};
  const auto period = parts.size() == 2 ? milliseconds_in(parts[1]) : std::nullopt;
  if (!period) return std::nullopt;
  const auto size = known_unit(parts[0]);
  const auto [counted, many] = size ? std::pair<std::string, double>("MB", size->factor / 1e6)
                                    : without_prefix(std::string(trim(parts[0])));
  return Quantity{"time", counted + "/s", many * 1e3 / *period, Direction::kHigher};
}

Quantity time_in(const json::Node& unit, std::string name) {
  const auto factor = milliseconds_in(unit.text());
  if (!factor) unit.fail(fmt::format("{} is not a unit of time", quote(unit.text())));
  return {std::move(name), "ms", *factor};
}

void Results::add(const std::string& benchmark, const Quantity& quantity, double value,
                  double calls) {
  value *= quantity.factor;
  const std::string name = valid_utf8(
      quantity.name == "time" || quantity.is_sole ? benchmark : benchmark + ' ' + quantity.name);
  if (!(value >= 0 && value <= kLargestReading)) {
    if (unfit_.empty())
      remark(unfit_ =
                 fmt::format("values that are negative or not finite were left out, such as of {}",
                             quote(name)));
    return;
  }
  const auto [entry, is_new] = places_.try_emplace(name, Place{series_.size(), process_});
  if (is_new)
    series_.push_back({benchmark,
                       {.name = name,
                        .quantity = quantity.name,
                        .unit = quantity.unit,
                        .better = quantity.better.value_or(Direction::kLower),
                        .direction = !quantity.better      ? Certainty::kUnknown
                                     : quantity.is_assumed ? Certainty::kAssumed
                                                           : Certainty::kKnown,
                        .stands_for_time = quantity.stands_for_time}});
  auto& processes = series_[entry->second.index].processes;
  if (std::exchange(entry->second.process, process_) != process_ || is_new)
    processes.emplace_back();
  processes.back().push_back(value);
  series_[entry->second.index].calls += calls;
  series_[entry->second.index].total += calls * value;
  series_[entry->second.index].counts.push_back(calls);
}

void Results::drop_first(std::size_t readings) {
  const auto dropped = static_cast<std::ptrdiff_t>(readings);
  for (auto& observed : series_) {
    Readings kept = observed.pooled();
    if (readings == 0 || kept.size() <= readings) continue;
    kept.erase(kept.begin(), kept.begin() + dropped);
    Readings& counts = observed.counts;
    counts.erase(counts.begin(), counts.begin() + dropped);
    observed.calls = std::reduce(counts.begin(), counts.end());
    observed.total = std::inner_product(kept.begin(), kept.end(), counts.begin(), 0.0);
    observed.processes = {std::move(kept)};
  }
}

void Results::note_wall_time(const std::string& benchmark, double milliseconds) {
  if (const auto found = places_.find(valid_utf8(benchmark)); found != places_.end())
    series_[found->second.index].wall_ms = milliseconds;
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
    observed.metric.direction = Certainty::kKnown;
  }
}

void Results::fail(const std::string& benchmark, const std::string& cause) {
  failed_.insert(benchmark);
  if (failure_.empty())
    failure_ =
        fmt::format("{} failed{}{}", quote(benchmark), cause.empty() ? "" : ": ", one_line(cause));
}

void Results::rename(const std::function<std::string(const std::string&)>& renamed) {
  places_.clear();
  for (auto& observed : series_) {
    observed.benchmark = renamed(observed.benchmark);
    observed.metric.name = renamed(observed.metric.name);
    places_.emplace(observed.metric.name,
                    Place{static_cast<std::size_t>(&observed - series_.data()), process_});
  }
  for (const auto& name : std::exchange(skipped_, {})) skipped_.insert(renamed(name));
}

std::optional<double> Results::last_reading(const std::string& benchmark,
                                            std::string_view quantity) const {
  const Observed* observed = find(fmt::format("{} {}", benchmark, quantity));
  return observed != nullptr ? std::optional(observed->pooled().back()) : std::nullopt;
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

std::string lacking_direction(const Scenario& scenario, const Metric& metric) {
  const Gate* gate = gate_for(scenario, metric);
  if (gate == nullptr || gate->better || metric.direction != Certainty::kUnknown) return "";
  return fmt::format(
      "the results do not say whether more of {} is better; write the gate as {} or {}",
      quote(gate->metric), quote(gate->metric + ":higher"), quote(gate->metric + ":lower"));
}

}  // namespace benchpair::formats
