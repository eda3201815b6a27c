#pragma once

#include "common/cli/command_line.hpp"
#include "runner/init/proposal.hpp"

namespace benchpair::init {

/// The files of one forge's CI, and what the user has left to do.
struct Pipeline {
  std::vector<std::pair<fs::path, std::string>> files;
  Strings steps;
};

// Each throws InputError for a flag that it cannot take.
[[nodiscard]] Pipeline pipeline_for_github(const cli::Arguments& arguments,
                                           const Proposal& proposal);
[[nodiscard]] Pipeline pipeline_for_gitlab(const cli::Arguments& arguments,
                                           const Proposal& proposal);

}  // namespace benchpair::init
