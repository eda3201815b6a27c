#pragma once

// Gates on values that do not vary, and gates with a limit on the head's own value.

#include "common/analysis/block_table.hpp"

namespace benchpair {

/// Enough to see most values that do vary.
inline constexpr std::size_t kExactPairs = 4;

/// Decides a ratio from the values as they are.
void settle_exactly(Endpoint& endpoint, const Column& column);

/// One for the gate's `max` and one for its `min`, where it has them.
[[nodiscard]] std::vector<BlockColumn> limit_columns(const Endpoint& ratio, const Column& column,
                                                     const Gate& gate);

/// Why a gate cannot be judged: its value is exact but varies, or its limit is in another unit.
/// Empty if all can.
[[nodiscard]] std::string misfit_gate(const Scenario& scenario);

}  // namespace benchpair
