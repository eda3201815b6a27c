#include "common/analysis/shards.hpp"

#include <algorithm>

#include "common/analysis/analyze.hpp"
#include "common/artifact/limits.hpp"
#include "common/support/inert.hpp"

namespace benchpair {
namespace {

void require_fit(const Run& first, const Run& run) {
  const auto revisions = [](const Provenance& from) {
    return std::tie(from.base.tree, from.head.tree, from.base_sha, from.head_sha, from.merge_sha);
  };
  const Shard one = first.artifact.shard.value_or(Shard{});
  const Shard two = run.artifact.shard.value_or(Shard{});
  const bool same_revisions =
      revisions(first.artifact.provenance) == revisions(run.artifact.provenance);
  if (same_revisions && one.plan == two.plan && one.count == two.count) return;
  throw InputError("{} and {} are shards of different {}", quote(first.name), quote(run.name),
                   same_revisions ? "suites" : "revisions");
}

void absorb(Artifact& whole, Artifact& part) {
  whole.complete &= part.complete;
  whole.provenance.dirty |= part.provenance.dirty;
  if (whole.failure.empty()) whole.failure = part.failure;
  std::string& cpus = whole.provenance.machine.cpu;
  if (!contains(cpus, part.provenance.machine.cpu)) cpus += ", " + part.provenance.machine.cpu;
  for (const auto list : {&Artifact::warnings, &Artifact::noise, &Artifact::method}) {
    for (auto& note : part.*list) {
      if (std::ranges::count(whole.*list, note) == 0) (whole.*list).push_back(std::move(note));
    }
  }
}

Run join(const std::string& job, std::vector<Run>& shards) {
  const int count = shards.front().artifact.shard.value_or(Shard{}).count;
  std::map<int, Run*> by_index;
  for (auto& run : shards) {
    require_fit(shards.front(), run);
    const int index = run.artifact.shard.value_or(Shard{}).index;
    const auto [place, is_new] = by_index.emplace(index, &run);
    if (!is_new)
      throw InputError("{} and {} are both shard {} of {}", quote(place->second->name),
                       quote(run.name), index, count);
  }
  Run whole{.name = job.empty() ? "shards" : job + "s",
            .artifact = {.provenance = shards.front().artifact.provenance}};
  std::size_t longest = 0;
  for (int index = 1; index <= count; ++index) {
    if (!by_index.contains(index)) {
      whole.missing_shards.push_back(index);
      continue;
    }
    absorb(whole.artifact, by_index[index]->artifact);
    longest = std::max(longest, by_index[index]->artifact.scenarios.size());
  }
  // The scenarios were dealt like cards, so this restores the suite's order.
  for (std::size_t round = 0; round < longest; ++round) {
    for (const auto& [index, run] : by_index) {
      if (round >= run->artifact.scenarios.size()) continue;
      Scenario& scenario =
          whole.artifact.scenarios.emplace_back(std::move(run->artifact.scenarios[round]));
      scenario.seed = scenario.seed.value_or(run->artifact.seed);
    }
  }
  std::map<std::string, std::size_t> places;
  for (const auto& scenario : whole.artifact.scenarios)
    places.try_emplace(scenario.name, places.size());
  std::ranges::stable_sort(whole.artifact.scenarios, {},
                           [&](const Scenario& one) { return places.at(one.name); });
  check_limits(whole.artifact, "the joined shards");
  return whole;
}

}  // namespace

// "bench-arm-shard-2" is of the job "bench-arm-shard". Other names all share one job.
std::string job_of_shard(const std::string& name) {
  constexpr std::string_view kMark = "shard-";
  const auto mark = name.rfind(kMark);
  if (mark == std::string::npos || contains(name, "/")) return "";
  return name.substr(0, mark + kMark.size() - 1);
}

std::vector<Run> join_shards(std::vector<Run> runs) {
  std::vector<Run> joined;
  std::map<std::string, std::vector<Run>> jobs;
  for (auto& run : runs)
    (run.artifact.shard ? jobs[job_of_shard(run.name)] : joined).push_back(std::move(run));
  for (auto& [job, shards] : jobs) joined.push_back(join(job, shards));
  return joined;
}

Evidence examine(const Run& run, double effort) {
  Evidence evidence = examine(run.artifact, effort);
  for (const int index : run.missing_shards)
    evidence.findings.push_back(counted(Cause::kShardMissing, static_cast<std::size_t>(index)));
  return evidence;
}

}  // namespace benchpair
