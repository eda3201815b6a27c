#pragma once

#include "runner/corpus/rivals.hpp"

namespace benchpair {

/// Generates, compares, shrinks and records until the budget or the rounds run out, or Ctrl-C.
void fuzz(Rivals& rivals, const cli::Arguments& arguments, std::uint64_t seed);

}  // namespace benchpair
