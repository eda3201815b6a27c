#include <algorithm>

#include "common/artifact/gates.hpp"
#include "runner/frameworks/flags.hpp"
#include "runner/frameworks/framework.hpp"

namespace benchpair::frameworks {
namespace {

std::uint64_t threads_of(const std::string& name) {
  constexpr std::string_view kMark = "/threads:";
  const auto mark = name.rfind(kMark);
  if (mark == std::string::npos) return 1;
  return std::max<std::uint64_t>(parse_unsigned(name.substr(mark + kMark.size())).value_or(1), 1);
}

/// For one iteration of each. A suite that needs more is too slow to run in vain.
constexpr double kLongestLookSeconds = 60;

class GoogleBenchmarkDriver : public Driver {
 public:
  using Driver::Driver;

  Listing list(Command command) override {
    const std::string help = context().attempt(with(command, {"--help"})).output;
    // Since version 1.8, a time has a unit, and a count can stand in its place.
    takes_counts_ = contains(help, "<integer>x");
    warms_up_ = contains(help, "--benchmark_min_warmup_time");
    // The listing and the marks of rates are read from the console, whatever else the user asked
    // for.
    command_ = with(std::move(command), {"--benchmark_format=console", "--benchmark_color=false",
                                         "--benchmark_counters_tabular=false"});
    Listing listing;
    for (const auto& name : listed_names()) {
      listing.calls.push_back({.name = name,
                               .takes_count = takes_counts_,
                               .is_as_written = has_flag(command_, "--benchmark_min_time") ||
                                                contains(name, "/iterations:") ||
                                                (contains(name, "/min_time:") && !takes_counts_)});
    }
    find_skips(listing);
    return listing;
  }

  [[nodiscard]] Command own_way(const Plan& plan) const override {
    return for_a_time(plan, plan.back().dose.reading_ms);
  }

  [[nodiscard]] Command dosed(const Plan& plan, bool lockstep) const override {
    // It aims at 1.4 times the least time that it is given.
    constexpr double kShareOfAim = 0.8;
    const auto& [call, dose] = plan.back();
    const double stretch = stretch_in(lockstep && contains(call->name, "/real_time"));
    // Before version 1.7, only the search for a count warms a benchmark up.
    const double ms = kShareOfAim * dose.reading_ms + (warms_up_ ? 0 : dose.warm_up_ms());
    Command command = for_a_time(plan, ms * stretch);
    // Each thread runs the count, and the results have their sum.
    if (takes_counts_ && dose.iterations > 0 && plan.size() == 1)
      command.words.push_back(fmt::format("--benchmark_min_time={}x",
                                          1 + (dose.iterations - 1) / threads_of(call->name)));
    if (warms_up_ && dose.warm_ups > 0)
      add_default(command, {fmt::format("--benchmark_min_warmup_time={:.9f}",
                                        kShareOfAim * dose.warm_up_ms() * stretch / 1000)});
    if (dose.readings > 1)
      add_default(command, {fmt::format("--benchmark_repetitions={}", dose.readings)});
    return command;
  }

  [[nodiscard]] formats::Results read(const std::string& output, const Step& last) const override {
    formats::Results results = Driver::read(output, last);
    // Only the console shows that a counter is a rate, as in "rows=1.5M/s".
    for (const auto& word : split(output)) {
      if (word.ends_with("/s") && contains(word, "="))
        results.mark_as_rate(word.substr(0, word.rfind('=')));
    }
    return results;
  }

  /// Its real time may be a manual one, and a benchmark seldom reads a CPU clock itself.
  void describe(const formats::Results& results, const std::string& benchmark,
                Exercise& exercise) const override {
    const double calls = exercise.readings.back().calls;
    exercise.readings = {{results.last_reading(benchmark, "cpu").value_or(0) * calls, calls}};
    exercise.is_by_cpu_clock = true;
    exercise.threads = threads_of(benchmark);
  }

  [[nodiscard]] bool is_parallel(const Call& call) const override {
    return threads_of(call.name) > 1;
  }

  [[nodiscard]] std::optional<MetricClock> clock_of(const Metric& metric) const override {
    const bool is_rate = metric.better == Direction::kHigher;
    if (!is_rate && likely_clock(metric) != MetricClock::kStopwatch) return likely_clock(metric);
    if (contains(metric.name, "/manual_time")) return std::nullopt;
    // Its rates are for a second of CPU time, unless a benchmark's name says otherwise.
    return is_rate && !contains(metric.name, "/real_time") ? MetricClock::kCpu
                                                           : MetricClock::kStopwatch;
  }

 private:
  /// A line of the program's own comes with any filter, or is another one each time.
  [[nodiscard]] Strings listed_names() const {
    const Command listing = with(command_, {"--benchmark_list_tests=true"});
    const auto lines_with = [&](const Strings& words) {
      const Strings lines = split(context().attempt(with(listing, words)).output, "\r\n");
      return std::set(lines.begin(), lines.end());
    };
    Strings names = split(context().run(listing), "\r\n");
    const std::set<std::string> own = lines_with({"--benchmark_filter=^$"});
    const std::set<std::string> again = own.empty() ? own : lines_with({});
    std::erase_if(names, [&](const std::string& name) {
      return !own.empty() && (own.contains(name) || !again.contains(name));
    });
    return names;
  }

  /// They show only when they run. Whatever else goes wrong here comes again, and is told then.
  void find_skips(Listing& listing) const {
    Plan plan;
    for (const Call& call : listing.calls) {
      if (rule_for(context().launcher.spec().decision, call.name).treatment != Treatment::kSkip)
        plan.push_back({&call});
    }
    if (plan.empty()) return;
    Command command = for_a_time(plan, 0);
    command.words.insert(command.words.end(),
                         {takes_counts_ ? "--benchmark_min_time=1x" : "--benchmark_min_time=1e-9",
                          "--benchmark_repetitions=1"});
    if (!context().attempt(command, kLongestLookSeconds).succeeded() ||
        text_if_any(context().results()).empty())
      return;
    const formats::Results results = Driver::read("", plan.back());
    listing.erring.assign(results.failed().begin(), results.failed().end());
    listing.skipped.assign(results.skipped().begin(), results.skipped().end());
    std::erase_if(listing.calls,
                  [&](const Call& call) { return results.skipped().contains(call.name); });
  }

  [[nodiscard]] Command for_a_time(const Plan& plan, double ms) const {
    Strings names;
    for (const auto& step : plan) names.push_back(escaped(step.call->name));
    Command command =
        with(command_, {"--benchmark_filter=^(" + join(names, "|") + ")$",
                        "--benchmark_out=" + context().results(), "--benchmark_out_format=json"});
    add_default(command, {fmt::format("--benchmark_min_time={:.9f}{}", ms / 1000,
                                      takes_counts_ ? "s" : "")});
    return command;
  }

  Command command_;
  bool takes_counts_ = false;
  bool warms_up_ = false;
};

}  // namespace

Framework google_benchmark_framework() {
  return {
      .measure = Measure::kGoogleBenchmark,
      .files = {"*.cc|*.cpp|*.cxx|*.cu|*.h|*.hh|*.hpp", "benchmark/benchmark.h|benchmark::State"},
      .drive = drive<GoogleBenchmarkDriver>,
      .manner = {.ignores_wall_time = true}};
}

}  // namespace benchpair::frameworks
