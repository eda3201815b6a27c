#pragma once

#include <set>

#include "common/analysis/shards.hpp"
#include "common/suite/suite.hpp"

namespace benchpair {

/// Holds runs to the trusted suite. Its decisions replace the recorded ones, and it says which
/// scenarios must be there. Those that it does not know are shown and not gated.
class Policy {
 public:
  explicit Policy(const Suite& suite);

  [[nodiscard]] Evidence examine_under_it(Run& run, double effort);
  /// About all the runs so far.
  [[nodiscard]] Findings findings() const;

 private:
  const Suite& suite_;
  std::map<std::string, const ScenarioSpec*> specs_;
  std::set<std::string> present_;
  Findings differences_;
};

}  // namespace benchpair
