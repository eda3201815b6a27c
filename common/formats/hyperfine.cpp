#include "common/artifact/limits.hpp"
#include "common/formats/results.hpp"

namespace benchpair::formats {
namespace {

void check_exit_code(Results& results, const std::string& command, const json::Node& code) {
  if (code.is_null() || code.number() != 0)
    results.fail(command, code.is_null() ? "killed by a signal" : "exit code " + code.dump());
}

void read_measurement(Results& results, const std::string& command, const json::Node& run) {
  results.begin_process();
  for (const auto& [key, metric] : run.members()) {
    if (key == "exit_code") check_exit_code(results, command, metric);
    if (!metric.has("value")) continue;
    Quantity quantity{key, metric["unit"].text_or_empty() == "byte" ? "B" : ""};
    if (key.starts_with("time_"))
      quantity = time_in(metric["unit"], key == "time_wall_clock" ? "time" : key);
    results.add(command, quantity, read_reading(metric["value"]));
  }
}

}  // namespace

Results read_hyperfine(const json::Node& root) {
  Results results("hyperfine");
  const Quantity seconds{"time", "ms", 1e3};
  std::map<std::string, int> seen;
  for (const auto& result : root["results"].items()) {
    std::string command = result["command"].text();
    if (const int count = ++seen[command]; count > 1) command += fmt::format(" #{}", count);
    for (const auto& run : result["measurements"].items_or_none())
      read_measurement(results, command, run);
    for (const auto& time : result["times"].items_or_none()) {
      results.begin_process();
      results.add(command, seconds, read_reading(time));
    }
    if (results.find(command) == nullptr)
      results.add(command, seconds, read_reading(result[result.has("median") ? "median" : "mean"]));
    for (const auto& code : result["exit_codes"].items_or_none())
      check_exit_code(results, command, code);
  }
  return results;
}

}  // namespace benchpair::formats
