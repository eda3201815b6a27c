#pragma once

#include "common/judge/result.hpp"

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

/// The job that an artifact of that name is a shard of; empty for other names.
[[nodiscard]] std::string job_of_shard(const std::string& name);

/// That of its artifact, and a finding for each missing shard.
[[nodiscard]] Evidence examine(const Run& run, double effort = kFullEffort);

}  // namespace benchpair
