#pragma once

#include "publisher/forges/forge.hpp"

namespace benchpair::github {

/// For the run in the workflow_run event, which must be of that workflow file. Throws as a Forge
/// does.
[[nodiscard]] std::unique_ptr<Forge> make_forge(const std::string& workflow_file,
                                                const std::string& artifact_prefix);

/// Sets a successful status for this head of the pull request, in the name of whoever asked.
void accept(std::uint64_t number, const std::string& head, bool dry_run);

}  // namespace benchpair::github
