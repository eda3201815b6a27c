#pragma once

// The one result of an analysis, for every protocol and every report format.

#include <algorithm>

#include "common/evidence/evidence.hpp"
#include "common/judge/rule.hpp"

namespace benchpair {

/// The verdicts in these types follow from their grounds, which only the judge sets.
struct Endpoint : Estimate {
  /// As it stands by itself, and as it counts for its scenario. They differ where it is held.
  Ground ground = Ground::kNothingGated;
  Ground counted = Ground::kNothingGated;
  std::optional<Doubt> doubt;
  /// The one behind its doubt.
  std::optional<Finding> finding;
  /// Of the plain build, where the estimate is from the layouts that were sampled after it.
  std::optional<double> plain_estimate;

  [[nodiscard]] Verdict verdict() const { return ruling_for(ground).verdict; }
  /// Under `blocks`, its verdict or its scenario's may still be inconclusive.
  [[nodiscard]] bool is_surely_worse() const { return ground >= Ground::kSurelyWorse; }
};

/// The same analysis with the drifted attempts put back.
struct Sensitivity {
  Verdict verdict = Verdict::kInconclusive;
  Verdict verdict_without = Verdict::kInconclusive;
  std::size_t pairs = 0;
  std::vector<Endpoint> endpoints;
};

struct ScenarioResult : ScenarioFacts, Sampling {
  Ground ground = Ground::kNothingGated;
  /// What it would be if the policy gated it.
  Ground own_ground = Ground::kNothingGated;
  std::vector<Endpoint> endpoints;
  Findings findings;
  std::optional<Sensitivity> sensitivity;

  [[nodiscard]] Verdict verdict() const { return ruling_for(ground).verdict; }
  /// False when the samples are too few, cut short, or not all that the decision requires.
  [[nodiscard]] bool is_sampled_as_declared() const {
    return std::ranges::none_of(findings, [](const Finding& finding) {
      const Ground weight = weight_of(finding.cause).ground;
      return weight == Ground::kBadSamples || weight == Ground::kNotCompared;
    });
  }
  /// The name under which a gate selects the endpoint.
  [[nodiscard]] const std::string& declared_name(const Endpoint& endpoint) const {
    const auto declared = std::ranges::find(endpoints, endpoint.stands_for, &Endpoint::metric);
    return declared != endpoints.end() ? declared->name : endpoint.name;
  }
};

struct Analysis {
  Verdict verdict = Verdict::kReportOnly;
  ExitCode exit_code = kExitPass;
  Status status = Status::kError;
  /// The one that the status is for.
  Ground ground = Ground::kNothingGated;
  /// The status is a success only because a maintainer accepted the pull request.
  bool is_accepted = false;
  /// A reviewer would learn something from a comment.
  bool is_news = false;

  std::vector<ScenarioResult> scenarios;
  /// About the run as a whole.
  Findings findings;
  RunRemarks remarks;
};

}  // namespace benchpair
