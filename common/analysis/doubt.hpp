#pragma once

// The words and the advice for each kind of doubt.

#include "common/analysis/result.hpp"

namespace benchpair {

/// What the words may draw on, beyond the endpoint itself.
struct Grounds {
  Protocol protocol = Protocol::kSequential;
  std::size_t pairs = 0;
  /// Under `blocks`: the widest half-width that may decide, on the log scale.
  double precision = 0;
  /// Under `sequential`: the time that it had, if more would bring more pairs.
  double seconds = 0;
  /// Stands in for the usual words and advice, where the cause is more particular.
  std::string cause;
};

/// Records the doubt and its reason. The verdict is the caller's to set.
void raise_doubt(Endpoint& endpoint, Doubt doubt, const Grounds& grounds = {});

/// Takes back the gated endpoints' verdicts up to `highest`, and the scenario's with them.
void withhold(ScenarioResult& result, Verdict highest, Doubt doubt, const Grounds& grounds = {});

/// Its whole interval is beyond the threshold, and nothing speaks against the measurement. Under
/// `blocks`, its verdict or its scenario's may still be inconclusive.
[[nodiscard]] bool is_surely_worse(const Endpoint& endpoint);
/// Of any endpoint, with or without the drifted attempts.
[[nodiscard]] bool is_surely_worse(const ScenarioResult& scenario);

}  // namespace benchpair
