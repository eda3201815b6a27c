#pragma once

// Used inside the supervisor process only.

#include "runner/process/events.hpp"
#include "runner/process/wire.hpp"

namespace benchpair::process {

/// Runs the job's two launches in short turns, so that both meet the same machine noise. Launches
/// with `answers` run in rounds, with a report after each.
[[nodiscard]] Exits run_in_lockstep(wire::Request& request, Events& events);

}  // namespace benchpair::process
