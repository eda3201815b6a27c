#pragma once

#include "runner/frameworks/driver.hpp"

namespace benchpair::frameworks {

struct BenchTarget {
  /// With its package's folder; empty for an executable that the user named.
  std::string name;
  Command command;
};

/// The bench executables that a `cargo bench` builds, each with the arguments, folder and variables
/// that cargo gives it. Any other command is its own one target. Throws SideFailure.
[[nodiscard]] std::vector<BenchTarget> bench_targets(const Context& context,
                                                     const Command& command);

}  // namespace benchpair::frameworks
