#pragma once

#include "common/analysis/shards.hpp"
#include "publisher/github/api.hpp"

namespace benchpair::github {

struct Downloads {
  /// Validated, and in the order of their names.
  std::vector<Run> runs;
  Strings expired;
};

/// The newest of each artifact of the run whose name has the prefix. Throws InputError for one
/// that is invalid or past a limit.
[[nodiscard]] Downloads download_artifacts(Api& api, std::uint64_t run_id,
                                           const std::string& prefix);

}  // namespace benchpair::github
