#pragma once

// Both sides must run the same benchmark, or a pull request could halve its input along with its
// speed. They get the head's benchmark files; or, if the base cannot build or run with those, the
// base's; and only then each its own.

#include "runner/compare/compare.hpp"
#include "runner/frameworks/benchmark_files.hpp"

namespace benchpair {

/// What was settled for one scenario.
struct ScenarioText {
  frameworks::BenchmarkFiles files;
  /// Its benchmark files and fixtures that differ between the revisions.
  Loan edited;
  BenchmarkText whose = BenchmarkText::kSame;
  /// The benchmarks that each revision has in its own files, where both are known.
  std::optional<PerSide<formats::Catalog>> catalogs;
  /// The base has no benchmark of its own, and cannot run the head's.
  bool is_new = false;

  /// Before sampling: whose files were run, and which benchmarks the head drops.
  void declare(Scenario& record) const;
  /// Once the benchmarks are known.
  void mark_untouched(Scenario& record);
};

/// Builds both sides, and runs `setup`. The results are in the order of the suite's scenarios.
/// Throws RunError.
[[nodiscard]] std::vector<ScenarioText> build_with_one_text(const Suite& suite,
                                                            const Sources& sources,
                                                            Workspace& workspace,
                                                            const MakeSampler& make_sampler,
                                                            std::uint64_t seed);

}  // namespace benchpair
