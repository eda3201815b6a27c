#include <algorithm>

#include "common/artifact/limits.hpp"
#include "common/formats/results.hpp"

namespace benchpair::formats {
namespace {

/// As asv shows it: "sort.time_list(10, 'up')". The last parameter varies fastest.
std::string asv_name(const std::string& benchmark, const std::vector<json::Node>& parameters,
                     std::size_t place) {
  Strings values(parameters.size());
  for (std::size_t i = values.size(); i-- > 0; place /= parameters[i].size()) {
    if (parameters[i].size() == 0) parameters[i].fail("the list is empty");
    values[i] = parameters[i].at(place % parameters[i].size()).text();
  }
  return values.empty() ? benchmark : fmt::format("{}({})", benchmark, join(values, ", "));
}

/// A result has no unit, so the name has to tell.
Quantity asv_quantity(const std::string& benchmark) {
  const std::string function = lowercase(benchmark.substr(benchmark.rfind('.') + 1));
  if (function.starts_with("time")) return {"time", "ms", 1e3};
  if (function.starts_with("mem") || function.starts_with("peakmem")) return {"memory", "B"};
  return {"value", "", 1, std::nullopt};
}

}  // namespace

Results read_asv(const json::Node& root) {
  // Its interval is for 99%.
  constexpr double kErrorsInInterval = 2 * 2.576;
  Results results("asv");
  const Strings columns = root["result_columns"].texts();
  for (const auto& [benchmark, row] : root["results"].members()) {
    const auto column = [&, &own = row](const char* name) {
      const auto place =
          static_cast<std::size_t>(std::ranges::find(columns, name) - columns.begin());
      return place < own.size() ? own.at(place).items_or_none() : std::vector<json::Node>();
    };
    const auto [values, parameters, samples, lows, highs] =
        std::array{column("result"), column("params"), column("samples"), column("stats_ci_99_a"),
                   column("stats_ci_99_b")};
    if (values.empty()) results.fail(benchmark, "");
    for (std::size_t i = 0; i < values.size(); ++i) {
      const std::string name = asv_name(benchmark, parameters, i);
      const auto has = [&](const std::vector<json::Node>& list) {
        return i < list.size() && !list[i].is_null();
      };
      // NaN, for one that was skipped, reads like the null of one that failed.
      if (values[i].is_null()) {
        results.skip(name);
      } else if (has(samples)) {
        for (const auto& sample : samples[i].items())
          results.add(name, asv_quantity(benchmark), read_reading(sample));
      } else {
        results.add_summary(
            name, asv_quantity(benchmark), values[i].number(),
            has(lows) && has(highs)
                ? std::optional(std::max(0.0, highs[i].number() - lows[i].number()) /
                                kErrorsInInterval)
                : std::nullopt);
      }
    }
  }
  return results;
}

}  // namespace benchpair::formats
