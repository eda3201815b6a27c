#pragma once

#include "common/artifact/artifact.hpp"

namespace benchpair::html {

/// The head's stacks, with callees below their callers, coloured by what they take beyond the
/// base's.
[[nodiscard]] std::string flame_graph(const Profile& profile);

}  // namespace benchpair::html
