#pragma once

#include <functional>
#include <memory>

#include "runner/measures/process_sampler.hpp"

namespace benchpair {

using MakeSampler = std::function<std::unique_ptr<ProcessSampler>(Launcher)>;

/// The sampler for the scenario's measure.
[[nodiscard]] std::unique_ptr<ProcessSampler> sampler_for_measure(Launcher launcher);

struct Comparing {
  MakeSampler make_sampler = sampler_for_measure;
  std::optional<Shard> shard;
  /// Where an incomplete artifact is kept up to date, in case the run is killed.
  fs::path draft;
  /// Where both built sides are left; empty for nowhere.
  fs::path keep;
  /// For the provenance.
  Strings arguments;
};

/// Checks out, builds, guards and measures. A failure or an interrupt is logged and recorded in the
/// artifact, which holds every sample up to then.
[[nodiscard]] Artifact compare(const Suite& suite, const Sources& sources,
                               const Comparing& how = {});

/// For measured commands. Call it first thing, while this process is still small.
process::Supervisor& measuring_supervisor();

/// A seed for a run that was given none. It fits in a JSON number for any reader.
[[nodiscard]] std::uint64_t fresh_seed();

/// SHA-256 of the scenarios' names, commands and decisions.
[[nodiscard]] std::string plan_of(const Suite& suite);

}  // namespace benchpair
