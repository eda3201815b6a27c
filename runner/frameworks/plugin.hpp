#pragma once

// A harness that is slow to start, and into which we can load a script. These variables tell that:
//
// - BENCHPAIR_LIST: a file for the listing. A line is a name after a mark: + for a benchmark, = for
//   one that runs as written, . for a plain test, and - for what is skipped. One that is not timed
//   by a stopwatch has a further line: c for a CPU clock, and ? for any other.
// - BENCHPAIR_LISTED: that file, in the runs that follow.
// - BENCHPAIR_PLAN: a file with a line "ITERATIONS WARM_UPS READINGS MS BRIEF NAME" for each that
//   is to run. Without iterations it runs in the harness's own way for MS, and without readings it
//   is only context. BRIEF is 1 if its author's warm-up is left out, or cut to a reading.
// - BENCHPAIR_RESULTS: a file that gets a line of JSON for each with readings: its `name`, and an
//   `error` or else the `ms` of one call in each reading, all `calls`, and their `wallMs`.
// - BENCHPAIR_REACH: see runner/reach/script_lens.cpp.
// - BENCHPAIR_SERIES: each reading is wanted on its own.
// - BENCHPAIR_PIPES: in lockstep, a folder with two pipes. The script says a benchmark's name
//   before its timed part and an empty line after it, and waits for a line each time.
// - BENCHPAIR_WINDOW: a file for the monotonic nanoseconds at both ends of the last timed part.

#include "runner/frameworks/driver.hpp"

namespace benchpair::frameworks {

/// The names and texts of the files in scripts/.
[[nodiscard]] std::vector<std::pair<std::string_view, std::string_view>> plugin_scripts();

class PluginDriver : public Driver {
 public:
  using Driver::Driver;

  [[nodiscard]] Command own_way(const Plan& plan) const override { return dosed(plan, false); }
  [[nodiscard]] Command dosed(const Plan& plan, bool lockstep) const override;
  [[nodiscard]] formats::Results read(const std::string& output, const Step& last) const override;
  [[nodiscard]] std::optional<MetricClock> clock_of(const Metric& metric) const override;

 protected:
  /// The command loads one of scripts/ from the scratch folder. A name begins with its file, up to
  /// `after_file`.
  [[nodiscard]] Listing list_through(Command command, std::string_view after_file);

 private:
  Command command_;
  std::map<std::string, std::optional<MetricClock>> other_clocks_;
};

}  // namespace benchpair::frameworks
