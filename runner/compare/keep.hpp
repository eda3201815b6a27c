#pragma once

#include "runner/checkout/workspace.hpp"

namespace benchpair {

/// Throws InputError if `--keep` would replace something there that it did not make.
void require_room_to_keep(const fs::path& folder);

/// Copies both built sides there, and logs the command that runs each scenario in each.
void keep_sides(const Suite& suite, const Workspace& workspace, const fs::path& folder);

}  // namespace benchpair
