#pragma once

#include "common/cli/command_line.hpp"

namespace benchpair {

[[nodiscard]] cli::Command profile_command();
int profile(const cli::Arguments& arguments);

}  // namespace benchpair
