#include "publisher/status.hpp"

#include <algorithm>

#include "common/report/phrases.hpp"

namespace benchpair {

CommitStatus status_of(const Analysis& whole, const Revisions& revisions, bool noise_passes) {
  const auto opposes = [](const ScenarioResult& scenario) {
    return scenario.beyond_noise && scenario.verdict != Verdict::kReportOnly;
  };
  if (whole.verdict == Verdict::kFailure) return {"error", "The benchmark failed"};
  if (whole.verdict == Verdict::kRegression)
    return {"failure", "Regression: " + report::conclusion(whole)};
  if (!revisions.merge_is_verified)
    return {"error", "The test merge could not be verified; push again"};
  if (!whole.complete) return {"error", "A scenario or another part of the result is missing"};
  if (!std::ranges::all_of(whole.scenarios, &ScenarioResult::sampled_as_declared))
    return {"error", "The samples are too few, or were not collected as required"};
  if (std::ranges::any_of(whole.scenarios, opposes))
    return {"failure", "Inconclusive, with evidence against a pass; see the comment"};
  if (whole.verdict == Verdict::kPass) return {"success", "Pass: " + report::conclusion(whole)};
  if (whole.verdict == Verdict::kReportOnly) return {"success", "Report only: nothing is gated"};
  if (noise_passes) return {"success", "Inconclusive from noise alone, and let through"};
  return {"failure", "Inconclusive from noise; run the benchmark again"};
}

}  // namespace benchpair
