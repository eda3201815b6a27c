#pragma once

#include "common/cli/command_line.hpp"

namespace benchpair {

/// Writes each distinct input to the class of the first rule that takes it.
int split_corpus(const cli::Arguments& arguments);

}  // namespace benchpair
