#pragma once

#include "common/cli/command_line.hpp"

namespace benchpair {

/// `bench-run --bisect`. Exits 1 with a culprit, 2 with a range, and 0 when the ends do not differ.
int bisect(const cli::Arguments& arguments);

}  // namespace benchpair
