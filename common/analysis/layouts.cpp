#include "common/analysis/layouts.hpp"

#include <algorithm>
#include <set>

#include "common/analysis/doubt.hpp"

namespace benchpair {
namespace {

/// With less, the hot code may well be in the part that stayed.
constexpr double kEnoughMoved = 0.9;

using EndpointsByBenchmark = std::map<std::size_t, std::vector<Endpoint>>;

EndpointsByBenchmark by_benchmark(const Scenario& scenario, std::vector<Endpoint> endpoints) {
  EndpointsByBenchmark parts;
  for (auto& endpoint : endpoints)
    parts[scenario.metrics[endpoint.metric].benchmark].push_back(std::move(endpoint));
  return parts;
}

/// What is cut short or unsound must not take a regression back.
bool can_decide(const Scenario& scenario, const ScenarioResult& over,
                const std::vector<Endpoint>& endpoints) {
  const Verdict verdict = scenario.benchmarks.empty() ? over.verdict : overall(endpoints);
  if (!over.failure.empty() || endpoints.empty()) return false;
  if (verdict == Verdict::kPass) return true;
  if (scenario.layouts.moved < kEnoughMoved) return false;
  if (verdict == Verdict::kRegression) return true;
  return over.sampled_as_declared && std::ranges::none_of(endpoints, [](const Endpoint& endpoint) {
           return endpoint.doubt == Doubt::kTooFew || endpoint.doubt == Doubt::kAudit ||
                  is_surely_worse(endpoint);
         });
}

void compare_with_plain(const Endpoint& plain, Endpoint& over) {
  if (!plain.estimate || !over.estimate) return;
  over.plain_estimate = plain.estimate;
  const auto slowdown = [&](double ratio) {
    return percent((over.better == Direction::kLower ? ratio : 1 / ratio) - 1);
  };
  if (over.verdict == Verdict::kRegression) {
    over.reason = fmt::format("confirmed over {} code layouts", over.layouts);
  } else if (over.verdict == Verdict::kPass) {
    over.reason = fmt::format(
        "the plain build is {} slower by code layout alone, which an unrelated change can undo; if "
        "you ship that very binary, set layouts = 1",
        slowdown(*plain.estimate / *over.estimate));
  } else {
    over.reason = fmt::format(
        "the plain build is {} slower, but that may be code layout: over {} "
        "layouts, {}",
        slowdown(*plain.estimate), over.layouts, over.reason);
  }
}

/// One pairing may have gated CPU time, and the other wall time.
void compare_with_plain(const std::vector<Endpoint>& plain, std::vector<Endpoint>& over) {
  for (auto& endpoint : over) {
    const auto first = std::ranges::find_if(plain, [&](const Endpoint& candidate) {
      return candidate.verdict == Verdict::kRegression && candidate.stands_for &&
             candidate.stands_for == endpoint.stands_for;
    });
    if (endpoint.gated && first != plain.end()) compare_with_plain(*first, endpoint);
  }
}

}  // namespace

std::vector<std::size_t> benchmarks_to_confirm(const Scenario& scenario,
                                               const ScenarioResult& plain) {
  if (scenario.decision.layouts != kAutoLayouts || plain.verdict != Verdict::kRegression) return {};
  std::set<std::size_t> regressed;
  std::set<std::size_t> open;
  for (const auto& endpoint : plain.endpoints) {
    const Metric& metric = scenario.metrics[endpoint.metric];
    if (endpoint.verdict == Verdict::kInconclusive) open.insert(metric.benchmark);
    if (endpoint.verdict == Verdict::kRegression && endpoint.kind == Kind::kRatio &&
        !endpoint.exact && is_speed(metric))
      regressed.insert(metric.benchmark);
  }
  // If the regression that ended the run was luck, the others still need their verdicts.
  const auto* rules = std::get_if<SequentialRules>(&scenario.decision.rules);
  if (rules != nullptr && rules->fail_fast && !regressed.empty()) regressed.merge(open);
  return {regressed.begin(), regressed.end()};
}

std::vector<std::size_t> benchmarks_in_layouts(const Scenario& scenario) {
  std::set<std::size_t> benchmarks;
  for (const auto& pair : scenario.pairs) {
    if (pair.layout > 0) benchmarks.insert(pair.benchmark);
  }
  return {benchmarks.begin(), benchmarks.end()};
}

void remark_on_movement(const Scenario& scenario, ScenarioResult& result) {
  if (scenario.layouts.moved >= kEnoughMoved) return;
  result.notes.push_back({fmt::format(
      "code layout was not ruled out: only {:.0f}% of the code moved when it was linked again, as "
      "the rest is aligned to 64 bytes or is not linked by the build",
      100 * scenario.layouts.moved)});
}

void apply_confirmation(const Scenario& scenario, const ScenarioResult& over,
                        ScenarioResult& result) {
  const std::vector<std::size_t> wanted = benchmarks_to_confirm(scenario, result);
  EndpointsByBenchmark plain = by_benchmark(scenario, std::move(result.endpoints));
  EndpointsByBenchmark again = by_benchmark(scenario, over.endpoints);
  std::size_t decided = 0;
  bool leaves_one_open = false;
  for (const std::size_t benchmark : wanted) {
    if (!can_decide(scenario, over, again[benchmark])) {
      leaves_one_open |= overall(plain[benchmark]) != Verdict::kRegression;
      continue;
    }
    compare_with_plain(plain[benchmark], again[benchmark]);
    plain[benchmark] = std::move(again[benchmark]);
    ++decided;
  }
  result.endpoints.clear();
  for (auto& [benchmark, endpoints] : plain)
    std::ranges::move(endpoints, std::back_inserter(result.endpoints));
  if (decided < wanted.size() && scenario.layouts.moved < kEnoughMoved) {
    remark_on_movement(scenario, result);
  } else if (decided < wanted.size()) {
    result.notes.push_back(
        {"code layout was not ruled out: the pairs in other layouts gave no verdict"});
  }
  if (decided == 0) return;

  result.layouts = over.layouts;
  result.verdict = overall(result.endpoints);
  result.pairs = std::max(result.pairs, over.pairs);
  if (leaves_one_open && result.verdict != Verdict::kRegression)
    result.fall_short({"--fail-fast left some benchmarks without a verdict"});
  if (scenario.benchmarks.empty()) {
    result.verdict = over.verdict;
    result.pairs = over.pairs;
    result.lockstep = over.lockstep;
    result.pairing_reason = over.pairing_reason;
    result.sensitivity = over.sensitivity;
  }
  if (!result.sampled_as_declared)
    result.verdict = std::max(result.verdict, Verdict::kInconclusive);
}

}  // namespace benchpair
