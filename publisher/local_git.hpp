#pragma once

#include "common/git/git.hpp"

namespace benchpair {

/// Git is the only program that the publisher ever starts.
[[nodiscard]] Git local_git(fs::path folder);

}  // namespace benchpair
