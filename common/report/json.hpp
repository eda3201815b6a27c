#pragma once

#include "common/judge/result.hpp"

namespace benchpair::report {

/// As schemas/analysis.schema.json describes it.
[[nodiscard]] std::string json(const Analysis& analysis);

[[nodiscard]] std::string_view pairing_name(const ScenarioResult& scenario);

}  // namespace benchpair::report
