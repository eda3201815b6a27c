#include <algorithm>
#include <cmath>

#include "runner/frameworks/flags.hpp"
#include "runner/frameworks/framework.hpp"

namespace benchpair::frameworks {
namespace {

/// A script has no filter. But it can run as its own worker process, for one task by its number.
class PyperfDriver : public Driver {
 public:
  using Driver::Driver;

  Listing list(Command command) override {
    command_ = with(std::move(command), {"--quiet", "--output=" + context().results(), "--worker"});
    context().run(looping(command_, {.iterations = 1}));
    Listing listing;
    if (!fs::exists(context().results())) return listing;
    const formats::Results once = formats::open_results(context().results());
    for (const auto& observed : once.series()) {
      listing.calls.push_back(
          {.name = observed.benchmark, .process = tasks_.size(), .takes_count = true});
      tasks_.push_back({observed.calls / static_cast<double>(observed.pooled().size()),
                        observed.metric.unit == "ms" ? std::max(observed.mean(), 1e-6) : HUGE_VAL});
    }
    return listing;
  }

  [[nodiscard]] Command own_way(const Plan& plan) const override { return dosed(plan, false); }

  [[nodiscard]] Command dosed(const Plan& plan, bool /*lockstep*/) const override {
    auto [call, dose] = plan.back();
    const Task& task = tasks_.at(call->process);
    const double calls =
        dose.iterations > 0 ? static_cast<double>(dose.iterations) : dose.reading_ms / task.call_ms;
    dose.iterations =
        static_cast<std::uint64_t>(std::max(std::ceil(calls / task.calls_in_a_loop), 1.0));
    return looping(with(command_, {fmt::format("--worker-task={}", call->process)}), dose);
  }

  [[nodiscard]] std::optional<MetricClock> clock_of(const Metric& metric) const override {
    return likely_clock(metric);
  }

 private:
  struct Task {
    double calls_in_a_loop;
    double call_ms;
  };

  /// Its own default is one warm-up.
  static Command looping(Command command, const Dose& dose) {
    add_default(command, {fmt::format("--warmups={}", std::max<std::size_t>(dose.warm_ups, 1))},
                "-w");
    add_default(command, {fmt::format("--values={}", dose.readings)}, "-n");
    return with(command, {fmt::format("--loops={}", dose.iterations)});
  }

  Command command_;
  std::vector<Task> tasks_;
};

}  // namespace

Framework pyperf_framework() {
  return {.measure = Measure::kPyperf,
          .files = {"*.py", "pyperf.Runner(|from pyperf import"},
          .drive = drive<PyperfDriver>,
          .manner = {.ignores_wall_time = true},
          .lists_by_running = true,
          .most_counted_calls = 256};
}

}  // namespace benchpair::frameworks
