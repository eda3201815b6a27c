#pragma once

#include "common/cli/command_line.hpp"

namespace benchpair {

[[nodiscard]] std::vector<cli::Subcommand> corpus_commands();

}  // namespace benchpair
