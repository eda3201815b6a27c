#pragma once

#include "runner/init/project.hpp"
#include "runner/init/project_files.hpp"

namespace benchpair {

/// For a project with a package.json, whichever package manager it uses.
void propose_node(const Project& project, Proposal& proposal);

}  // namespace benchpair
