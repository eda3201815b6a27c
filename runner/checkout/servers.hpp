#pragma once

// Servers that run one revision's code for both sides. A database that `setup` starts is none.

#include <functional>

#include "runner/checkout/side_facts.hpp"

namespace benchpair {

/// Runs `set_up`, and notes in the facts what it leaves running.
void watch_for_server(SideFacts& facts, const std::function<void()>& set_up);

/// The command of one that both sides connected to, and that something else started in the user's
/// checkout or in one side. Empty if there is none.
[[nodiscard]] std::string find_outside_server(const SideFacts& facts, const Sighting& sighting);

}  // namespace benchpair
