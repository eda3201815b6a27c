#include "runner/frameworks/plugin.hpp"

#include "common/artifact/limits.hpp"

#include <algorithm>

namespace benchpair::frameworks {

Listing PluginDriver::list_through(Command command, std::string_view after_file) {
  for (const auto& [name, text] : plugin_scripts()) write_file(context().scratch / name, text);
  command.environment["BENCHPAIR_RESULTS"] = context().results();
  command_ = command;
  const fs::path names = command.environment["BENCHPAIR_LIST"] = context().scratch / "names";
  command_.environment["BENCHPAIR_LISTED"] = names;
  write_file(names, "");
  context().run(command);

  // A name has the place of its first line, and the mark of its last.
  Strings order;
  std::map<std::string, char> marks;
  for (const auto& line : split(read_file(names), "\n")) {
    const std::string name = line.substr(1);
    if (line[0] == 'c' || line[0] == '?') {
      other_clocks_[name] = line[0] == 'c' ? std::optional(MetricClock::kCpu) : std::nullopt;
    } else if (marks.insert_or_assign(name, line[0]).second) {
      order.push_back(name);
    }
  }
  Listing listing;
  for (const auto& name : order) {
    const char mark = marks[name];
    if (mark == '-') {
      listing.skipped.push_back(name);
      continue;
    }
    listing.calls.push_back({.name = name,
                             .file = name.substr(0, name.find(after_file)),
                             .is_benchmark = mark != '.',
                             .takes_count = true,
                             .is_as_written = mark == '='});
  }
  return listing;
}

formats::Results PluginDriver::read(const std::string& /*output*/, const Step& /*last*/) const {
  formats::Results results(std::string(context().launcher.spec().traits().name));
  for (const auto& line : split(text_if_any(context().results()), "\n")) {
    const json::Document document(line, "the plugin's results");
    const json::Node result = document.root();
    const std::string name = result["name"].text();
    if (result.has("error")) {
      results.fail(name, result["error"].text());
      continue;
    }
    const auto readings = result["ms"].items();
    for (const auto& reading : readings)
      results.add(name, {"time", "ms"}, read_reading(reading),
                  result["calls"].number() / static_cast<double>(readings.size()));
    results.note_wall_time(name, read_reading(result["wallMs"]));
  }
  return results;
}

std::optional<MetricClock> PluginDriver::clock_of(const Metric& metric) const {
  const auto other = other_clocks_.find(metric.name);
  return other != other_clocks_.end() ? other->second : likely_clock(metric);
}

Command PluginDriver::dosed(const Plan& plan, bool lockstep) const {
  Command command = command_;
  std::string lines;
  for (const auto& [call, dose] : plan) {
    lines += fmt::format("{} {} {} {:f} {:d} {}\n", dose.iterations, dose.warm_ups, dose.readings,
                         dose.reading_ms, dose.is_brief, call->name);
    if (dose.is_series) command.environment["BENCHPAIR_SERIES"] = "1";
  }
  write_file(command.environment["BENCHPAIR_PLAN"] = context().scratch / "plan", lines);
  if (lockstep) command.talks_in = context().scratch;
  command.environment["BENCHPAIR_PIPES"] = command.talks_in;
  command.environment["BENCHPAIR_WINDOW"] = context().window();
  return command;
}

}  // namespace benchpair::frameworks
