#include "runner/compare/compare.hpp"

#include <algorithm>
#include <random>

#include "common/artifact/serialize.hpp"
#include "common/files/sha256.hpp"
#include "common/process/interrupt.hpp"
#include "common/support/log.hpp"
#include "runner/compare/provenance.hpp"
#include "runner/frameworks/framework_sampler.hpp"
#include "runner/measures/command_sampler.hpp"
#include "runner/measures/worker_sampler.hpp"
#include "runner/sampling/protocols.hpp"

namespace benchpair {
namespace {

Scenario declare(const ScenarioSpec& spec) {
  return {.name = spec.name,
          .commands = {fill(spec.commands.base, spec.parameters),
                       fill(spec.commands.head, spec.parameters)},
          .measure = std::string(spec.traits().name),
          .decision = spec.decision,
          .report_only = spec.report_only};
}

/// Makes one scenario's samplers, and first finds out what its base is good for.
class Preflight {
 public:
  Preflight(const ScenarioSpec& spec, const Workspace& workspace, const MakeSampler& make_sampler,
            std::uint64_t seed)
      : spec_(spec), workspace_(workspace), make_sampler_(make_sampler), seed_(seed) {}

  [[nodiscard]] std::unique_ptr<Sampler> sampler_in(const Folders& folders) const {
    return make_sampler_(Launcher(spec_, folders, measuring_supervisor(), seed_));
  }

  [[nodiscard]] bool is_added() const {
    return workspace_.base_lacks(spec_.name) && !probe(workspace_.folders());
  }

  void require_base_source() const {
    const auto bare = probe(workspace_.without_base_source());
    if (!bare) return;
    // Where other exit codes count as success, "file not found" may well be one of them.
    if (spec_.exit_codes != std::vector{0} && bare != probe(workspace_.folders())) return;
    throw RunError(
        "the base's command also succeeds in a folder without the base's files, so it does not run "
        "the base's code, and both sides would be the same. "
        "Reach the code by a relative path or {{dir}}, and keep it out of `fixtures` and `share`; "
        "check-sides = false (--no-check-sides) turns this check off");
  }

 private:
  [[nodiscard]] std::optional<std::string> probe(const Folders& folders) const {
    try {
      return sampler_in(folders)->probe_base();
    } catch (const SideFailure&) {
      return std::nullopt;
    }
  }

  const ScenarioSpec& spec_;
  const Workspace& workspace_;
  const MakeSampler& make_sampler_;
  std::uint64_t seed_;
};

void measure(const Suite& suite, const Sources& sources, const Comparing& how, Artifact& artifact) {
  const TemporaryFolder scratch;
  Workspace workspace(suite, sources, scratch.path());
  Provenance& provenance = artifact.provenance;
  provenance.base = workspace.provenance(Side::kBase);
  provenance.head = workspace.provenance(Side::kHead);
  workspace.build();
  artifact.warnings = workspace.warnings();
  provenance.base.interpreter = interpreters_of(suite, workspace.folders(), Side::kBase);
  provenance.head.interpreter = interpreters_of(suite, workspace.folders(), Side::kHead);

  std::vector<Task> tasks;
  for (std::size_t i = 0; i < suite.scenarios.size(); ++i) {
    const ScenarioSpec& spec = suite.scenarios[i];
    Scenario& record = artifact.scenarios[i];
    const std::uint64_t seed = record.seed.value_or(artifact.seed);
    const auto make = [&, seed] {
      const auto began = process::Clock::now();
      const Preflight preflight(spec, workspace, how.make_sampler, seed);
      record.added = preflight.is_added();
      if (workspace.compares_revisions() && suite.check_sides && !record.added)
        preflight.require_base_source();
      record.setup_seconds = process::seconds_since(began);
      return preflight.sampler_in(workspace.folders());
    };
    tasks.push_back({&record, seed, spec.budget_stretches, make});
  }
  const auto save = [&] {
    if (!how.draft.empty() && !is_stream(how.draft))
      write_file(how.draft, write_artifact(artifact));
  };
  const std::vector<Failure> failures = collect(tasks, Ledger(save));
  if (workspace.compares_revisions() && suite.build.empty() && suite.install.empty() &&
      std::ranges::count(failures, Failure::kSideAtOnce) > 0) {
    log::info(
        "hint: each side runs in a fresh copy, without the files that git ignores. If the command "
        "needs a build or installed packages, add --build 'CMD', or `build` to the suite");
  }
}

}  // namespace

process::Supervisor& measuring_supervisor() {
  static process::Supervisor supervisor;
  return supervisor;
}

std::uint64_t fresh_seed() {
  return std::random_device()();
}

std::unique_ptr<Sampler> sampler_for_measure(Launcher launcher) {
  const Harness harness = launcher.spec().traits().harness;
  if (harness == Harness::kCommand) return std::make_unique<CommandSampler>(std::move(launcher));
  if (harness == Harness::kWorker) return std::make_unique<WorkerSampler>(std::move(launcher));
  return std::make_unique<FrameworkSampler>(std::move(launcher));
}

std::string plan_of(const Suite& suite) {
  Artifact plan;
  for (const auto& spec : suite.scenarios) plan.scenarios.push_back(declare(spec));
  return sha256(write_artifact(plan));
}

Artifact compare(const Suite& suite, const Sources& sources, const Comparing& how) {
  Artifact artifact{.seed = suite.seed.value_or(fresh_seed()),
                    .complete = false,
                    .shard = how.shard,
                    .provenance = describe_run(sources)};
  for (const auto& spec : suite.scenarios) {
    Scenario& record = artifact.scenarios.emplace_back(declare(spec));
    record.cpus = choose_cpus(spec);
    if (spec.seed != suite.seed) record.seed = spec.seed;
  }
  bool was_interrupted = false;
  try {
    measure(suite, sources, how, artifact);
  } catch (const process::Interrupted&) {
    log::error("interrupted");
    was_interrupted = true;
  } catch (const InputError&) {
    throw;
  } catch (const std::runtime_error& error) {
    const std::string_view message = error.what();
    log::error(message);
    artifact.failure = message.substr(0, message.find('\n'));
  }
  artifact.complete = !was_interrupted;
  for (auto& warning : warnings_about(artifact.provenance))
    artifact.warnings.push_back(std::move(warning));
  return artifact;
}

}  // namespace benchpair
