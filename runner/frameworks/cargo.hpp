#pragma once

#include "runner/frameworks/driver.hpp"

namespace benchpair::frameworks {

struct BenchTarget {
  /// With its package's folder; empty for an executable that the user named.
  std::string name;
  Command command;
};

/// The executables that a `cargo bench` builds and that have the harness's `mark` among their
/// bytes, each with the arguments, folder and variables that cargo gives it. Any other command is
/// its own one target. Throws SideFailure.
[[nodiscard]] std::vector<BenchTarget> bench_targets(const Context& context, const Command& command,
                                                     std::string_view mark);

/// From the lines "NAME: benchmark" of a listing.
[[nodiscard]] Strings names_listed(const std::string& output);

/// Takes out the executable's words that are no flag, and no value of the flags `with_values`.
void remove_filters(Command& command, std::string_view with_values);

}  // namespace benchpair::frameworks
