#pragma once

// What a container may withhold from us.

#include <optional>

#include "common/files/files.hpp"

namespace benchpair::process {

/// Whether a process may choose its CPUs.
[[nodiscard]] bool can_pin();

/// The step of a process's CPU clock, where it ticks, as under gVisor. Zero for a precise one.
[[nodiscard]] double cpu_clock_tick_ms();

/// The least quota, in CPUs, of this process's cgroups and those above them. `root` is for tests.
[[nodiscard]] std::optional<double> cpu_quota(const fs::path& root = "/");

}  // namespace benchpair::process
