#pragma once

// Gates on values that do not vary, and gates with a limit on the head's own value.

#include "common/protocols/block_table.hpp"

namespace benchpair {

void set_exactly(Estimate& estimate, double value);

/// One for the gate's `max` and one for its `min`, where it has them.
[[nodiscard]] std::vector<BlockColumn> limit_columns(const Estimate& ratio, const Column& column,
                                                     const Gate& gate);

}  // namespace benchpair
