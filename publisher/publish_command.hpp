#pragma once

#include "common/cli/command_line.hpp"

namespace benchpair {

[[nodiscard]] cli::Command publish_command();
int publisher_main(const Strings& words);

}  // namespace benchpair
