#pragma once

#include <optional>

#include "common/files/files.hpp"

namespace benchpair::reach {

/// Node and pytest read a project's manifest, but only some of it. Returns that part; nothing for
/// any other file, or one that cannot be parsed.
[[nodiscard]] std::optional<std::string> settings_in(const fs::path& file);

}  // namespace benchpair::reach
