#pragma once

#include "common/cli/command_line.hpp"
#include "common/suite/keys.hpp"
#include "runner/checkout/workspace.hpp"

namespace benchpair {

/// The suite keys that are flags of that group.
[[nodiscard]] std::vector<cli::Flag> flags_of_keys(FlagGroup group);
/// The flags that say which two sides to take and how to build them.
[[nodiscard]] std::vector<cli::Flag> side_flags();
/// The flags that choose a suite's scenarios.
[[nodiscard]] std::vector<cli::Flag> suite_flags();

/// The suite and the sides that a command line asks for.
class Request {
 public:
  /// Flags that are suite keys override the suite; `defaults` do so where no flag does. `output`
  /// does not count as a change to the head. Throws InputError.
  Request(const cli::Arguments& arguments, const fs::path& output, Overrides defaults = {});

  [[nodiscard]] Suite& suite() { return suite_; }
  [[nodiscard]] const Sources& sources() const { return sources_; }
  /// Whether base and head are anything but the same command in the same folder.
  [[nodiscard]] bool has_two_sides(const ScenarioSpec& spec) const {
    return sources_.base || spec.commands.base != spec.commands.head;
  }

 private:
  void find_sources(const cli::Arguments& arguments, const fs::path& head, const fs::path& output);

  TemporaryFolder scratch_;
  Suite suite_;
  Sources sources_;
};

}  // namespace benchpair
