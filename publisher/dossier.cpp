#include "publisher/dossier.hpp"

#include <algorithm>

#include "publisher/policy.hpp"

namespace benchpair {
namespace {

Findings check_benchmark_is_unchanged(const std::vector<Section>& sections) {
  using Field = std::string SideProvenance::*;
  const std::array<std::pair<const char*, Field>, 5> parts{
      {{"suite", &SideProvenance::suite},
       {"fixtures", &SideProvenance::fixtures},
       {"commands", &SideProvenance::commands},
       {"build", &SideProvenance::build},
       {"environment", &SideProvenance::environment}}};
  Strings changed;
  for (const auto& part : parts) {
    const auto differs = [&](const Section& section) {
      return section.provenance.base.*part.second != section.provenance.head.*part.second;
    };
    if (std::ranges::any_of(sections, differs)) changed.emplace_back(part.first);
  }
  return changed.empty() ? Findings{} : Findings{{Cause::kBenchmarkChanged, join(changed, ", ")}};
}

}  // namespace

Evidence Dossier::whole() const {
  Evidence whole{.findings = findings};
  for (const auto& section : sections) append(whole, section.evidence, "");
  return whole;
}

Dossier compile_dossier(std::vector<Run> runs, const Revisions& revisions,
                        const std::optional<Suite>& policy) {
  runs = join_shards(std::move(runs));
  const double effort = kFullEffort / static_cast<double>(runs.size());
  std::optional<Policy> enforced;
  if (policy) enforced.emplace(*policy);

  Dossier dossier;
  for (auto& run : runs)
    dossier.sections.push_back(
        {run.name, run.artifact.provenance,
         enforced ? enforced->examine_under_it(run, effort) : examine(run, effort)});
  if (!revisions.merge_is_verified) dossier.findings.push_back({Cause::kMergeUnverified});
  if (enforced) add(dossier.findings, enforced->findings());
  add(dossier.findings, check_benchmark_is_unchanged(dossier.sections));
  return dossier;
}

}  // namespace benchpair
