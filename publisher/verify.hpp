#pragma once

#include "common/analysis/shards.hpp"
#include "publisher/commits.hpp"

namespace benchpair {

/// Throws InputError unless all runs claim one pull request and one test merge, from clean trees.
void require_agreement(const std::vector<Run>& runs, bool needs_merge = true);

/// Checks that the runs measured the test merge of `head` into the base branch against its first
/// parent. Throws InputError with the reason.
[[nodiscard]] Revisions verify(const std::vector<Run>& runs, const std::string& head,
                               Commits& commits);

/// The same for an `entry` of a merge queue, which the forge itself made from the commit `ahead`.
[[nodiscard]] Revisions verify_queued(const std::vector<Run>& runs, const std::string& entry,
                                      const std::string& ahead, Commits& commits);

}  // namespace benchpair
