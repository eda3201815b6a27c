#include "runner/services/load_report.hpp"

namespace benchpair {

std::optional<LoadReport> read_load_report(std::string_view output) {
  std::optional<double> rate;
  std::string errors;
  for (const auto whole_line : split_lines(output)) {
    const std::string_view line = trim(whole_line);
    const Strings words = split(line.substr(line.find(':') + 1));
    if ((line.starts_with("Requests/sec:") || line.starts_with("Requests per second:")) &&
        !words.empty())
      rate = parse_number(words.front());
    if (line.starts_with("Non-2xx") || line.starts_with("Socket errors:")) errors = line;
  }
  return rate ? std::optional(LoadReport{*rate, errors}) : std::nullopt;
}

}  // namespace benchpair
