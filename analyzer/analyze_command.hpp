#pragma once

#include "common/cli/command_line.hpp"

namespace benchpair {

[[nodiscard]] cli::Command analyze_command();
int analyzer_main(const Strings& words);

}  // namespace benchpair
