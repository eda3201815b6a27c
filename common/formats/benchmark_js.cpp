#include "common/formats/results.hpp"

namespace benchpair::formats {

// "parse x 1,431,759 ops/sec ±0.74% (93 runs sampled)"
Results read_benchmark_js(std::string_view text) {
  constexpr double kErrorsInMargin = 1.96;
  constexpr std::string_view kUnit = " ops/sec ±";
  Results results("benchmark.js");
  results.remark(kOneProcess);
  Namesakes namesakes;
  for (const auto line : split_lines(text)) {
    const auto unit = line.rfind(kUnit);
    const auto times = line.rfind(" x ", unit);
    if (unit == std::string_view::npos || times == std::string_view::npos) continue;
    const std::string_view rest = line.substr(unit + kUnit.size());
    const auto rate =
        parse_number(replace_all(trim(line.substr(times + 2, unit - times - 2)), ",", ""));
    const auto percent = parse_number(rest.substr(0, rest.find('%')));
    const std::string name = namesakes.name_for(std::string(trim(line.substr(0, times))),
                                                std::to_string(results.series().size()));
    if (rate > 0 && percent >= 0 && contains(rest, "sampled)")) {
      results.add_summary(name, {"time", "ms"}, 1e3 / *rate,
                          10 / *rate * *percent / kErrorsInMargin);
    } else {
      results.fail(name, "its line is not whole");
    }
  }
  return results;
}

}  // namespace benchpair::formats
