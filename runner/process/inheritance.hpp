#pragma once

// A child starts as it would from bench-run's own caller, whatever we have changed for ourselves.

#include "runner/process/command.hpp"

namespace benchpair::process {

/// Between fork and exec. It makes system calls and nothing else.
void restore_inheritance();
/// For a command that is pinned to one CPU of several: a JVM would take the machine for a small
/// one, and pick another garbage collector.
void hide_pinning(Command& command);

}  // namespace benchpair::process
