#pragma once

#include "common/analysis/effort.hpp"
#include "common/analysis/result.hpp"

namespace benchpair {

/// One run of a suite on one kind of machine: an artifact, or shards joined into one.
struct Run {
  /// The file or CI artifact that it came from.
  std::string name;
  Artifact artifact;
  std::vector<int> missing_shards;
};

/// Joins the shards among `runs`. Those whose names differ by more than the number after "shard-"
/// belong to different matrix jobs. Throws InputError for shards that repeat or do not fit
/// together.
[[nodiscard]] std::vector<Run> join_shards(std::vector<Run> runs);

/// As `analyze` of its artifact, but a run that lacks a shard never passes.
[[nodiscard]] Analysis analyze(const Run& run, double effort = kFullEffort);

}  // namespace benchpair
