#pragma once

#include "common/cli/command_line.hpp"

namespace benchpair {

/// `bench-run` itself, then its subcommands.
[[nodiscard]] std::vector<cli::Command> runner_commands();
int runner_main(const Strings& words);

}  // namespace benchpair
