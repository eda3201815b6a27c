#pragma once

#include "common/artifact/artifact.hpp"
#include "common/files/files.hpp"

namespace benchpair::formats {

/// Reads an artifact of ours, a known archive, or a hyperfine file of two commands, told apart by
/// content. Throws InputError.
[[nodiscard]] Artifact open_artifact(const fs::path& path);

/// Two sides' saved results as one unpaired scenario. Throws InputError.
[[nodiscard]] Artifact open_saved(const fs::path& base, const fs::path& head);

}  // namespace benchpair::formats
