#include "publisher/status.hpp"

#include <set>

#include "common/analysis/doubt.hpp"
#include "common/report/headline.hpp"
#include "common/support/inert.hpp"

namespace benchpair {

namespace {

/// The status that a doubt leads to, unless it is of a kind that noise alone brings about.
std::optional<CommitStatus> status_for(Doubt doubt) {
  switch (doubt) {
    case Doubt::kTooFew:
      return CommitStatus{"error", "The samples are too few, or were not collected as required"};
    case Doubt::kSize:
      return CommitStatus{"failure", "Surely slower than the threshold allows; see the comment"};
    case Doubt::kTail:
    case Doubt::kAudit:
      return CommitStatus{"failure", "Cannot tell, with evidence against a pass; see the comment"};
    case Doubt::kNoise:
    case Doubt::kOrder:
    case Doubt::kDrift:
      break;
  }
  return std::nullopt;
}

std::set<Doubt> doubts_in(const Analysis& whole) {
  std::set<Doubt> doubts;
  for (const auto& scenario : whole.scenarios) {
    if (!scenario.sampled_as_declared) doubts.insert(Doubt::kTooFew);
    if (scenario.verdict == Verdict::kReportOnly) continue;
    // Whatever else is in doubt, only the size of the slowdown is then.
    if (is_surely_worse(scenario)) doubts.insert(Doubt::kSize);
    for (const auto& endpoint : scenario.endpoints) {
      if (endpoint.doubt) doubts.insert(*endpoint.doubt);
    }
  }
  return doubts;
}

}  // namespace

CommitStatus status_of(const Analysis& whole, const Revisions& revisions, bool noise_passes) {
  if (whole.verdict == Verdict::kFailure) return {"error", "The benchmark failed"};
  const std::string answer = one_line(report::headline(whole), kLongestDescription - 1);
  if (whole.verdict == Verdict::kRegression) return {"failure", answer};
  if (!revisions.merge_is_verified)
    return {"error", "The test merge could not be verified; push again"};
  if (!whole.complete) return {"error", "A scenario or another part of the result is missing"};
  for (const Doubt doubt : doubts_in(whole)) {
    if (const auto status = status_for(doubt)) return *status;
  }
  if (whole.verdict == Verdict::kPass) return {"success", answer};
  if (whole.verdict == Verdict::kReportOnly) return {"success", "Report only: nothing is gated"};
  if (noise_passes) return {"success", "Cannot tell, from noise alone, so it is let through"};
  return {"failure", "Cannot tell, from noise; run the benchmark again"};
}

}  // namespace benchpair
