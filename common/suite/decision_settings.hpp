#pragma once

#include "common/suite/setting.hpp"
#include "common/suite/suite.hpp"

namespace benchpair {

/// The decision that the settings declare for a scenario whose other fields are known.
[[nodiscard]] Decision read_decision(const Settings& settings, const ScenarioSpec& spec);

}  // namespace benchpair
