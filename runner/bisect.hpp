#pragma once

#include "common/cli/command_line.hpp"

namespace benchpair {

/// `bench-run --bisect`. Exits 1 with a culprit, 2 with a range, and 0 when the ends do not differ.
int bisect(const cli::Arguments& arguments);

[[nodiscard]] cli::Command bisect_command();
/// The same, with the commits as the first operand.
int bisect_by_operand(const cli::Arguments& arguments);

}  // namespace benchpair
