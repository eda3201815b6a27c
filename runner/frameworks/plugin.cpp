#include "runner/frameworks/plugin.hpp"

#include <algorithm>

namespace benchpair::frameworks {

Listing PluginDriver::list_through(Command command, std::string_view after_file) {
  command_ = command;
  const fs::path names = command.environment["BENCHPAIR_LIST"] = context().scratch / "names";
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
