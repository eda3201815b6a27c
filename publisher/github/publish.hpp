#pragma once

#include "common/suite/suite.hpp"

namespace benchpair::github {

struct Options {
  std::string workflow_file;
  std::string artifact_prefix;
  std::string app_author;
  std::optional<Suite> policy;
  bool sets_status = false;
  bool noise_passes = true;
  bool dry_run = false;
};

/// Publishes the result of the run in the workflow_run event, or logs why there is none to publish.
void publish(const Options& options);

/// Sets a successful status for this head of the pull request, in the name of whoever asked.
void accept(std::uint64_t number, const std::string& head, bool dry_run);

}  // namespace benchpair::github
