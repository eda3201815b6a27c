#pragma once

#include "common/analysis/shards.hpp"
#include "common/suite/suite.hpp"

namespace benchpair {

/// One matrix job's part of the comment.
struct Section {
  std::string name;
  Provenance provenance;
  Analysis analysis;
};

/// Everything that trusted code concluded from the raw samples.
struct Judgement {
  std::vector<Section> sections;
  /// All sections as one, with the warnings that belong to none of them.
  Analysis whole;
  /// Where the pull request's settings were not the policy's.
  std::vector<Note> differences;
};

/// Recomputes every statistic. A policy replaces each scenario's recorded decision, and says which
/// scenarios must be there; those that it does not know are shown and not gated.
[[nodiscard]] Judgement judge(std::vector<Run> runs, const std::optional<Suite>& policy);

}  // namespace benchpair
