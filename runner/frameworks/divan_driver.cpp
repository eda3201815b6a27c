#include <algorithm>
#include <cmath>

#include "runner/frameworks/cargo.hpp"
#include "runner/frameworks/flags.hpp"
#include "runner/frameworks/framework.hpp"

namespace benchpair::frameworks {
namespace {

/// The "t=4" that ends the name of a result, where a benchmark runs with several numbers of
/// threads.
std::pair<std::string, std::uint64_t> without_threads(const std::string& name) {
  const auto mark = name.rfind("::t=");
  const auto threads =
      mark == std::string::npos ? std::nullopt : parse_unsigned(name.substr(mark + 4));
  return {threads ? name.substr(0, mark) : name, threads.value_or(1)};
}

class DivanDriver : public Driver {
 public:
  using Driver::Driver;

  Listing list(Command command) override {
    Listing listing;
    for (auto& [name, binary] : bench_targets(context(), command, "DIVAN_SAMPLE_COUNT")) {
      add_default(binary, {"--bench"});
      const bool is_as_written = std::ranges::any_of(
          split(kCounts),
          [&, &own = binary](const std::string& flag) { return has_flag(own, flag); });
      // Only a run shows the order and the threads.
      const formats::Results once =
          formats::read_divan(context().run(counting(binary, 1, 1)), true);
      for (const auto& observed : once.series()) {
        const auto [call, threads] = without_threads(observed.benchmark);
        if (!most_threads_.contains(call))
          listing.calls.push_back({.name = call,
                                   .process = binaries_.size(),
                                   .takes_count = true,
                                   .is_as_written = is_as_written});
        most_threads_[call] = std::max(most_threads_[call], threads);
      }
      std::ranges::copy(once.skipped(), std::back_inserter(listing.skipped));
      remove_filters(
          binary,
          fmt::format("{} --skip --color --sort --sortr --timer --threads --skip-ext-time "
                      "--items-count --bytes-count --bytes-format --chars-count --cycles-count",
                      kCounts));
      add_default(binary, {"--exact"});
      binaries_.push_back(std::move(binary));
    }
    return listing;
  }

  [[nodiscard]] Command own_way(const Plan& plan) const override {
    return for_a_time(plan, plan.back().dose.reading_ms);
  }

  [[nodiscard]] Command dosed(const Plan& plan, bool lockstep) const override {
    // Its own samples take some microseconds, and the inputs of one are all made beforehand.
    constexpr double kSamplesInAReading = 2000;
    const auto& [call, dose] = plan.back();
    const auto readings = static_cast<double>(dose.warm_ups + dose.readings);
    if (dose.iterations == 0 || plan.size() > 1 || call->is_as_written)
      return for_a_time(plan, readings * dose.reading_ms * stretch_in(lockstep));
    const auto iterations = static_cast<double>(dose.iterations);
    const double size = std::ceil(iterations / kSamplesInAReading);
    return counting(selecting(plan), size, 1 + std::ceil(readings * iterations / size));
  }

  [[nodiscard]] formats::Results read(const std::string& output,
                                      const Step& /*last*/) const override {
    return formats::read_divan(output, true);
  }

  [[nodiscard]] Command counted(const Plan& plan) const override {
    Command command = selecting(plan);
    remove_flag(command, "--timer");
    const auto calls = static_cast<double>(std::max<std::uint64_t>(plan.back().dose.iterations, 1));
    return with(counting(command, calls, 1), {"--timer=os"});
  }

  void describe(const formats::Results& /*results*/, const std::string& /*benchmark*/,
                Exercise& exercise) const override {
    exercise.is_rough = true;
  }

  [[nodiscard]] bool is_parallel(const Call& call) const override {
    return most_threads_.at(call.name) > 1;
  }

  [[nodiscard]] std::optional<MetricClock> clock_of(const Metric& metric) const override {
    return likely_clock(metric);
  }

 private:
  static constexpr std::string_view kCounts = "--sample-count --sample-size --min-time --max-time";

  static Command counting(Command command, double size, double samples) {
    for (const auto& flag : split(kCounts)) remove_flag(command, flag);
    return with(command, {fmt::format("--sample-size={:.0f}", size),
                          fmt::format("--sample-count={:.0f}", samples), "--min-time=0",
                          "--max-time=1000000"});
  }

  [[nodiscard]] Command for_a_time(const Plan& plan, double ms) const {
    if (plan.back().call->is_as_written) return selecting(plan);
    return with(selecting(plan), {"--sample-count=2", fmt::format("--min-time={:f}", ms / 1000)});
  }

  [[nodiscard]] Command selecting(const Plan& plan) const {
    Command command = binaries_.at(plan.back().call->process);
    for (const auto& step : plan) command.words.push_back(step.call->name);
    return command;
  }

  std::vector<Command> binaries_;
  std::map<std::string, std::uint64_t> most_threads_;
};

}  // namespace

Framework divan_framework() {
  return {.measure = Measure::kDivan,
          .files = {.names = "*.rs", .marks = "divan::|use divan", .needs_a_place = true},
          .drive = drive<DivanDriver>,
          .lists_by_running = true};
}

}  // namespace benchpair::frameworks
