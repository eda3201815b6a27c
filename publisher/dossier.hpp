#pragma once

#include "common/analysis/analyze.hpp"
#include "common/analysis/shards.hpp"
#include "common/suite/suite.hpp"
#include "publisher/commits.hpp"

namespace benchpair {

/// One matrix job's part of the comment.
struct Section {
  std::string name;
  Provenance provenance;
  Evidence evidence;
};

/// All that trusted code has found out about a pull request. Only the judge concludes from it.
struct Dossier {
  std::vector<Section> sections;
  /// What the publisher alone knows, and belongs to no section.
  Findings findings;

  /// All sections and findings as one.
  [[nodiscard]] Evidence whole() const;
};

/// Recomputes every statistic from the raw samples, under the policy if there is one.
[[nodiscard]] Dossier compile_dossier(std::vector<Run> runs, const Revisions& revisions,
                                      const std::optional<Suite>& policy);

}  // namespace benchpair
