// How a FrameworkSampler runs one benchmark outside the pairs, for a count or a profile.

#include <algorithm>

#include "common/support/inert.hpp"
#include "runner/frameworks/framework_sampler.hpp"

namespace benchpair {

Order FrameworkSampler::order_behind(const Metric& metric) const {
  const auto benchmark = std::ranges::find_if(benchmarks_, [&](const Common& one) {
    return one.metrics && std::ranges::count(*one.metrics, metric.name, &Metric::name) > 0;
  });
  if (benchmark == benchmarks_.end()) throw RunError("{} has not run", quote(metric.name));
  return benchmark->order;
}

Exercise FrameworkSampler::exercise(const Metric& metric, Side side, Workout workout) {
  Order order = order_behind(metric);
  Dose& dose = order.dose;
  dose.readings = 1;
  dose.warm_ups = std::max<std::size_t>(dose.warm_ups, 1);
  const auto shorten_to = [&](std::uint64_t most) {
    const std::uint64_t shorter = dose.iterations > most ? 1 + dose.iterations / most : 1;
    dose.reading_ms /= static_cast<double>(shorter);
    dose.iterations = std::min(dose.iterations, most);
    return shorter;
  };
  dose.warm_ups *= std::min<std::size_t>(shorten_to(framework_.most_counted_calls / 2), 100);
  shorten_to(workout.most_calls / 2);
  if (workout.is_longer) {
    dose.iterations *= 2;
    dose.reading_ms *= 2;
  } else if (launcher_.spec().traits().counters == Counters::kGo) {
    // Go rounds down what it gives for a call, which loses nothing of a single one.
    dose.iterations = 1;
    dose.reading_ms = 1e-5;
  }
  const frameworks::Yield yield = rig_.run_counted(side, {order});
  const formats::Observed* observed = yield.results.find(metric.name);
  if (observed == nullptr)
    throw SideFailure(side, fmt::format("gave no result for {}", quote(metric.name)));
  Exercise exercise{.window = rig_.window(side), .passes = dose.warm_ups + 1};
  const Readings readings = observed->pooled();
  for (std::size_t i = 0; i < readings.size(); ++i) {
    const double calls = std::max(observed->counts.at(i), 1.0);
    exercise.readings.push_back({cost_of(observed->metric, readings[i]) * calls, calls});
  }
  rig_.driver(side).describe(yield.results, observed->benchmark, exercise);
  return exercise;
}

std::optional<Rehearsal> FrameworkSampler::rehearse(const Metric& metric, Side side) {
  if (framework_.is_unknown) throw RunError("one benchmark cannot be run alone");
  // Enough that the framework's own start is the smaller part.
  constexpr std::size_t kReadings = 8;
  Order order = order_behind(metric);
  const frameworks::Call& call = *rig_.find(side, order.benchmark);
  Dose& dose = order.dose;
  if (dose.iterations != 1 && !call.is_as_written) {
    const std::size_t longer = std::max(kReadings / dose.readings, std::size_t{2});
    dose.iterations *= longer;
    dose.reading_ms *= static_cast<double>(longer);
    dose.warm_ups = (dose.warm_ups + longer - 1) / longer;
  }
  const frameworks::Yield yield = rig_.run_alone(side, {order});
  const formats::Observed* observed = rig_.speed_of(side, order.benchmark, yield.results);
  if (observed == nullptr || observed->metric.quantity != "time") return std::nullopt;
  Rehearsal rehearsal{.focus = std::string(framework_.timed_function)};
  const auto window = rig_.window(side);
  if (window) std::tie(rehearsal.began, rehearsal.ended) = *window;
  if (call.takes_count && rig_.driver(side).keeps_count(dose) && (window || dose.context.empty())) {
    rehearsal.calls = static_cast<std::uint64_t>(observed->calls) +
                      (window ? 0 : dose.warm_ups * dose.iterations);
  } else {
    rehearsal.ms_per_call = cost_of(observed->metric, observed->mean());
  }
  return rehearsal;
}

}  // namespace benchpair
