#pragma once

#include "common/git/git.hpp"

namespace benchpair::process {

/// Under a supervisor, so that an interrupt ends it too.
[[nodiscard]] Git git_in(fs::path folder);

}  // namespace benchpair::process
