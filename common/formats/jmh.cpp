#include "common/artifact/limits.hpp"
#include "common/formats/results.hpp"

namespace benchpair::formats {
namespace {

std::string identity_of(const json::Node& result) {
  std::map<std::string, std::string> parameters;
  if (result.has("params")) {
    for (const auto& [name, value] : result["params"].members()) parameters[name] = value.text();
  }
  return jmh_name(result["benchmark"].text(), result["mode"].text(), parameters,
                  result.has("threads") ? result["threads"].number() : 1);
}

Quantity quantity_of(const std::string& name, const std::string& unit) {
  const Strings parts = split(unit, "/");
  if (parts.size() != 2) return {name, unit, 1, direction_of(unit)};
  if (const auto factor = milliseconds_in(parts[0])) return {name, "ms", *factor};
  const auto period = milliseconds_in(parts[1]);
  if (parts[0] == "ops" && period) return {name, "ops/s", 1e3 / *period, Direction::kHigher};
  // A rate of allocation, say, rises with speed and with waste alike.
  return {name, unit == "B/op" ? "B" : unit, 1, period ? std::nullopt : direction_of(unit)};
}

/// In sample mode, an iteration is a list of values with their counts.
double mean_of_histogram(const json::Node& bins) {
  double sum = 0;
  double count = 0;
  for (const auto& bin : bins.items()) {
    sum += read_reading(bin.at(0)) * read_reading(bin.at(1));
    count += bin.at(1).number();
  }
  return count > 0 ? sum / count : -1;
}

/// How long each iteration ran, from a text such as "200 ms". Zero for a single shot.
double iteration_ms(const json::Node& result) {
  const Strings words = split(result["measurementTime"].text_or_empty());
  if (words.size() != 2) return 0;
  return parse_number(words[0]).value_or(0) * milliseconds_in(words[1]).value_or(0);
}

void read_metric(Results& results, const std::string& benchmark, const std::string& name,
                 const json::Node& metric, double length_ms = 0) {
  const Quantity quantity = quantity_of(name, metric["scoreUnit"].text());
  const auto forks =
      metric[metric.has("rawDataHistogram") ? "rawDataHistogram" : "rawData"].items_or_none();
  for (const auto& fork : forks) {
    results.begin_process();
    // A number that is not finite is written as text.
    for (const auto& iteration : fork.items()) {
      if (iteration.is_string()) continue;
      const double score = iteration.is_array() ? mean_of_histogram(iteration) : iteration.number();
      const double each_ms =
          quantity.unit == "ms" ? score * quantity.factor : 1e3 / (score * quantity.factor);
      results.add(benchmark, quantity, score, each_ms > 0 ? length_ms / each_ms : 0);
    }
  }
  if (forks.empty() && metric["score"].is_number())
    results.add(benchmark, quantity, metric["score"].number());
}

}  // namespace

std::string jmh_name(const std::string& method, const std::string& mode,
                     const std::map<std::string, std::string>& parameters, double threads) {
  std::string name = method + ' ' + mode;
  for (const auto& [key, value] : parameters) name += fmt::format(" {}={}", key, value);
  return threads == 1 ? name : fmt::format("{} threads={}", name, threads);
}

Results read_jmh(const json::Node& root) {
  Results results("JMH");
  for (const auto& result : root.items()) {
    const std::string benchmark = identity_of(result);
    read_metric(results, benchmark, "time", result["primaryMetric"], iteration_ms(result));
    if (!result.has("secondaryMetrics")) continue;
    for (const auto& [name, metric] : result["secondaryMetrics"].members()) {
      const bool is_percentile = contains(name, "p0.") || name.ends_with("p1.00");
      if (!is_percentile) read_metric(results, benchmark, replace_all(name, "·", ""), metric);
    }
  }
  return results;
}

}  // namespace benchpair::formats
