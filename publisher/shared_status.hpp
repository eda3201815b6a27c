#pragma once

// Several benchmark workflows share one status, which is green only while none of them objects.

#include "publisher/thread.hpp"

namespace benchpair {

/// What was published for one head before this run.
struct Standing {
  /// The latest result of another workflow, where that is no success.
  std::optional<PostedStatus> objection;
  /// A newer run of our own workflow has set the status.
  bool is_overtaken = false;
};

/// From the statuses; or, where the forge does not list them, from the `comments` of other
/// workflows.
[[nodiscard]] Standing read_standing(Forge& forge, const Target& target,
                                     const std::vector<Marker>& comments);

/// What to post for a run's own status.
[[nodiscard]] PostedStatus shared_status(const CommitStatus& own, const BenchmarkRun& run,
                                         const Standing& standing);

}  // namespace benchpair
