#pragma once

#include "common/analysis/shards.hpp"
#include "publisher/commits.hpp"

namespace benchpair {

/// The three commits of a test merge, checked against trusted facts.
struct Revisions {
  std::string base;
  std::string head;
  std::string merge;
  /// False when nothing could confirm that the merge holds its parents' changes and no others.
  bool merge_is_verified = false;
};

/// Throws InputError unless all runs claim one pull request and one test merge, from clean trees.
void require_agreement(const std::vector<Run>& runs);

/// Checks that the runs measured the test merge of `head` into the base branch against its first
/// parent. Throws InputError with the reason.
[[nodiscard]] Revisions verify(const std::vector<Run>& runs, const std::string& head,
                               Commits& commits);

}  // namespace benchpair
