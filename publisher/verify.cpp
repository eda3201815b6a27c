#include "publisher/verify.hpp"

#include "common/artifact/limits.hpp"
#include "common/support/inert.hpp"

namespace benchpair {
namespace {

void require_trees(const std::vector<Run>& runs, const std::string& base_tree,
                   const std::string& merge_tree) {
  for (const auto& run : runs) {
    const Provenance& claim = run.artifact.provenance;
    if (claim.head.tree != merge_tree)
      throw InputError("refused: {} measured a head whose tree is not the merge's",
                       quote(run.name));
    if (claim.base.tree != base_tree)
      throw InputError("refused: {} measured a base whose tree is not the baseline's",
                       quote(run.name));
  }
}

void require_fair_baseline(const Revisions& revisions, Commits& commits) {
  const std::string tip = commits.base_tip();
  if (!commits.contains(tip, revisions.base))
    throw InputError("refused: the baseline {} is not on the base branch", revisions.base);
  // An older, slower baseline would hide a regression. Once the head is merged, it is its own merge
  // base.
  const std::string fork = commits.merge_base(tip, revisions.head);
  if (fork != revisions.head && (fork.empty() || !commits.contains(revisions.base, fork))) {
    throw InputError(
        "refused: the baseline {} is older than the point where the pull request left the base "
        "branch",
        revisions.base);
  }
}

}  // namespace

void require_agreement(const std::vector<Run>& runs, bool needs_merge) {
  const auto claims = [](const Run& run) {
    const Provenance& claim = run.artifact.provenance;
    return std::tie(claim.pr_number, claim.base_sha, claim.head_sha, claim.merge_sha);
  };
  std::size_t cells = 0;
  std::size_t scenarios = 0;
  std::size_t metrics = 0;
  for (const auto& run : runs) {
    const Provenance& claim = run.artifact.provenance;
    if (claim.dirty)
      throw InputError("refused: {} is from a dirty tree, so no commit holds what it measured",
                       quote(run.name));
    if ((needs_merge && !is_object_name(claim.merge_sha)) || !is_object_name(claim.base_sha) ||
        !is_object_name(claim.head_sha)) {
      throw InputError(
          "refused: {} names no test merge; check out the merge of the pull request, and run "
          "bench-run --baseline 'HEAD^1'",
          quote(run.name));
    }
    if (claims(run) != claims(runs.front())) {
      throw InputError("refused: {} and {} disagree on the pull request or its commits",
                       quote(runs.front().name), quote(run.name));
    }
    cells += count_cells(run.artifact);
    scenarios += run.artifact.scenarios.size();
    for (const auto& scenario : run.artifact.scenarios) metrics += scenario.metrics.size();
  }
  if (cells > kMostCells || scenarios > kMostScenarios || metrics > kMostMetrics) {
    throw InputError(
        "refused: together the artifacts may hold {} scenarios, {} metrics, and {} pairs times "
        "metrics",
        kMostScenarios, kMostMetrics, kMostCells);
  }
}

Revisions verify(const std::vector<Run>& runs, const std::string& head, Commits& commits) {
  require_agreement(runs);
  const Provenance& claim = runs.front().artifact.provenance;
  Revisions revisions{claim.base_sha, head, claim.merge_sha};
  if (claim.head_sha != head)
    throw InputError("refused: the artifact is for the head {}, not for {}", claim.head_sha, head);
  const auto merge = commits.test_merge(revisions);
  if (!merge)
    throw InputError("refused: the repository has no commit {}, the measured merge",
                     revisions.merge);
  if (merge->parents != Strings{revisions.base, head}) {
    throw InputError(
        "refused: the parents of the measured merge are [{}], not [baseline {}, head {}]",
        join(merge->parents, ", "), revisions.base, head);
  }
  require_fair_baseline(revisions, commits);
  require_trees(runs, commits.commit(revisions.base).value_or(Commit{"none"}).tree, merge->tree);
  const auto honest_tree = commits.merged_tree(revisions);
  if (honest_tree && *honest_tree != merge->tree)
    throw InputError(
        "refused: the measured merge has changes that are in neither the baseline nor the head");
  revisions.merge_is_verified = honest_tree.has_value();
  return revisions;
}

Revisions verify_queued(const std::vector<Run>& runs, const std::string& entry,
                        const std::string& ahead, Commits& commits) {
  require_agreement(runs, false);
  const std::string& base = runs.front().artifact.provenance.base_sha;
  const auto queued = commits.commit(entry);
  if (!queued) throw InputError("refused: the repository has no commit {}", entry);
  // Its own parent is no baseline: a queue that rebases keeps all of a pull request's commits.
  if (base != ahead)
    throw InputError(
        "refused: the baseline {} is not what lies ahead of this entry in the merge queue", base);
  require_trees(runs, commits.commit(base).value_or(Commit{"none"}).tree, queued->tree);
  return {base, entry, entry, true};
}

}  // namespace benchpair
