#pragma once

// Why a row has its verdict, and what to try. None of it holds text from an artifact.

#include "common/judge/result.hpp"

namespace benchpair::report {

/// Often empty.
[[nodiscard]] std::string reason(const ScenarioFacts& scenario, const Endpoint& endpoint);

/// What would probably decide: under `blocks`, and in seconds under `sequential`.
[[nodiscard]] std::optional<std::uint64_t> blocks_needed(const ScenarioFacts& scenario,
                                                         const Endpoint& endpoint);
[[nodiscard]] std::optional<double> budget_needed(const Endpoint& endpoint);

}  // namespace benchpair::report
