#pragma once

#include "publisher/forges/forge.hpp"

namespace benchpair::github {

/// The newest of each artifact of the run whose name has the prefix. Throws InputError for one
/// that is invalid or past a limit.
[[nodiscard]] Downloads download_artifacts(Api& api, std::uint64_t run_id,
                                           const std::string& prefix);

/// Expired ones too.
[[nodiscard]] Strings artifact_names(Api& api, std::uint64_t run_id, const std::string& prefix);

}  // namespace benchpair::github
