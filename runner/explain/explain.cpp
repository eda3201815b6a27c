#include "runner/explain/explain.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "common/evidence/explanation.hpp"
#include "common/support/inert.hpp"
#include "runner/explain/profiler.hpp"
#include "runner/process/interrupt.hpp"
#include "runner/sampling/collector.hpp"
#include "runner/sampling/progress.hpp"

namespace benchpair {
namespace {

constexpr double kProfileSeconds = 10;
/// A harness that takes seconds to start has needed minutes for its verdict too.
constexpr double kShareOfSampling = 0.4;
constexpr double kLeastForFrameworkSeconds = 30;
/// With fewer, hardly anything stands out from their spread.
constexpr std::size_t kFewestProfileRuns = 4;

/// The metrics to profile, the worst first, and one for each benchmark.
std::vector<std::size_t> metrics_to_explain(Explain when, const Scenario& record,
                                            const ScenarioResult& result) {
  if (when == Explain::kNever || record.added || result.verdict() == Verdict::kFailure) return {};
  const bool gates_speed = std::ranges::any_of(result.endpoints, [&](const Endpoint& endpoint) {
    return endpoint.gated && !endpoint.heap && record.metrics[endpoint.metric].is_speed();
  });
  std::vector<const Endpoint*> endpoints;
  for (const auto& endpoint : result.endpoints) {
    const bool is_wanted =
        when == Explain::kAlways ? endpoint.gated || !gates_speed : endpoint.is_surely_worse();
    if (is_wanted && !endpoint.heap && record.metrics[endpoint.metric].is_speed())
      endpoints.push_back(&endpoint);
  }
  std::ranges::stable_sort(endpoints, std::greater{}, [](const Endpoint* endpoint) {
    const double ratio = endpoint->kind == Kind::kRatio ? endpoint->estimate.value_or(1) : 1;
    return std::pair(endpoint->verdict(),
                     endpoint->better == Direction::kLower ? ratio : 1 / ratio);
  });
  std::set<std::pair<std::size_t, std::optional<std::size_t>>> benchmarks;
  std::vector<std::size_t> metrics;
  for (const Endpoint* endpoint : endpoints) {
    const Metric& metric = record.metrics[endpoint->metric];
    if (benchmarks.emplace(metric.part, metric.benchmark).second)
      metrics.push_back(endpoint->metric);
  }
  return metrics;
}

/// Whether more runs would only say the same.
bool is_explained(const Profile& profile) {
  constexpr std::size_t kRunsBetweenLooks = 8;
  if (profile.base.size() % kRunsBetweenLooks != 0) return false;
  const Explanation explanation = explain(profile);
  double share = 0;
  for (const auto& growth : explanation.functions) share += growth.share;
  return share >= 0.85 && explanation.totals.head >= 1.05 * explanation.totals.base;
}

/// A change of the machine's speed among a few long runs hides any growth, so those get more time.
bool is_out_of_time(const Profile& profile, double seconds, double allowed) {
  return seconds > kProfileSeconds &&
         (seconds > 2 * allowed || profile.base.size() >= 2 * kFewestProfileRuns ||
          !explain(profile).functions.empty());
}

bool blames_nameless_code(const Explanation& explanation) {
  return std::ranges::any_of(explanation.functions, [](const Growth& growth) {
    return growth.function.name.starts_with('[') && growth.share >= 0.1;
  });
}

void add_profile(Explain when, std::size_t metric, ProcessSampler& sampler, Scenario& record,
                 Ledger& ledger) {
  profiling::Profiler profiler(sampler, record, metric);
  Progress progress(record.name + ", " + record.metrics[metric].name, "profiling");
  double allowed = 0;
  for (const auto& pair : record.pairs) allowed += kShareOfSampling * pair.seconds;
  allowed = traits_of(record.measure).harness == Harness::kFramework
                ? std::max(allowed, kLeastForFrameworkSeconds)
                : kProfileSeconds;
  const auto began = Clock::now();
  for (std::size_t runs = 1; runs <= kMostProfileRuns; ++runs) {
    if (!profiler.add_runs(first_at(runs))) return;
    const double spent = seconds_since(began);
    const double each = spent / static_cast<double>(runs);
    if (when == Explain::kAuto && runs == 1 && each * kFewestProfileRuns > 2 * allowed)
      throw RunError("that would take about {:.0f} s; --explain always does it",
                     each * kFewestProfileRuns);
    if (runs >= kFewestProfileRuns && (is_out_of_time(profiler.profile(), spent + each, allowed) ||
                                       is_explained(profiler.profile())))
      break;
    progress.update(runs, std::max(kProfileSeconds, each * kFewestProfileRuns) - spent, true);
  }
  const Profile& profile = profiler.profile();
  ledger.admit(0, 0, profiling::numbers_in(profile));
  record.profiles.push_back(profile);
  // An interpreter or a shell is often stripped, and seldom to blame.
  Strings& remarks = blames_nameless_code(explain(profile)) ? record.notes : record.method;
  for (auto& hint : profiler.hints()) {
    if (std::ranges::count(remarks, hint) == 0) remarks.push_back(std::move(hint));
  }
}

}  // namespace

void add_profiles(Explain when, const ScenarioResult& result, ProcessSampler& sampler,
                  Scenario& record, Ledger& ledger) {
  std::vector<std::size_t> metrics = metrics_to_explain(when, record, result);
  if (metrics.size() > kMostProfiles) {
    record.notes.push_back(
        fmt::format("only the {} benchmarks that got worse most were profiled", kMostProfiles));
    metrics.resize(kMostProfiles);
  }
  try {
    for (const std::size_t metric : metrics) add_profile(when, metric, sampler, record, ledger);
  } catch (const process::Interrupted&) {
    throw;
  } catch (const std::runtime_error& error) {
    const std::string_view message = error.what();
    record.notes.push_back(fmt::format("it was not profiled, so no function is named: {}",
                                       message.substr(0, message.find('\n'))));
  }
}

}  // namespace benchpair
