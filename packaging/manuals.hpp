#pragma once

#include "common/cli/command_line.hpp"

namespace benchpair::manuals {

/// A program's own command, then its subcommands.
using Program = std::vector<cli::Command>;

[[nodiscard]] std::string man_page(const Program& program);
[[nodiscard]] std::string bash_completion(const Program& program);
[[nodiscard]] std::string zsh_completion(const Program& program);
[[nodiscard]] std::string fish_completion(const Program& program);

}  // namespace benchpair::manuals
