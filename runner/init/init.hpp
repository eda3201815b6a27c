#pragma once

#include "common/cli/command_line.hpp"

namespace benchpair::init {

[[nodiscard]] cli::Command command();
int run(const cli::Arguments& arguments);

}  // namespace benchpair::init
