#pragma once

#include "common/cli/command_line.hpp"

namespace benchpair {

[[nodiscard]] cli::Command init_command();
int init(const cli::Arguments& arguments);

}  // namespace benchpair
