#include "runner/compare/compare.hpp"

#include <algorithm>
#include <random>

#include "common/analysis/analyze.hpp"
#include "common/analysis/layouts.hpp"
#include "common/artifact/serialize.hpp"
#include "common/files/sha256.hpp"
#include "common/support/log.hpp"
#include "runner/compare/keep.hpp"
#include "runner/compare/over_layouts.hpp"
#include "runner/compare/provenance.hpp"
#include "runner/explain/explain.hpp"
#include "runner/frameworks/framework_sampler.hpp"
#include "runner/measures/command_sampler.hpp"
#include "runner/measures/file_sampler.hpp"
#include "runner/measures/worker_sampler.hpp"
#include "runner/process/affinity.hpp"
#include "runner/process/confinement.hpp"
#include "runner/process/interrupt.hpp"
#include "runner/sampling/protocols.hpp"
#include "runner/services/service_sampler.hpp"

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

void note_confinement(const ScenarioSpec& spec, Scenario& record) {
  record.cpu_tick_ms = process::cpu_clock_tick_ms();
  if (spec.pinned && record.cpus.empty())
    record.notes.emplace_back(
        "this machine does not let a process choose its CPU, so the runs were not pinned, and are "
        "noisier");
  static const std::optional<double> quota = process::cpu_quota();
  const std::size_t wanted = (record.cpus.empty() ? process::allowed_cpus() : record.cpus).size();
  if (quota && *quota < static_cast<double>(wanted)) {
    record.notes.push_back(
        fmt::format("a cgroup limits this job to {:.2g} CPUs and it runs on {}, so wall times "
                    "include pauses; a higher limit gives a verdict sooner",
                    *quota, wanted));
  }
}

void measure(const Suite& suite, const Sources& sources, const Comparing& how, Artifact& artifact) {
  const TemporaryFolder scratch;
  Workspace workspace(suite, sources, scratch.path());
  Provenance& provenance = artifact.provenance;
  provenance.base = workspace.provenance(Side::kBase);
  provenance.head = workspace.provenance(Side::kHead);
  workspace.await_observation();
  workspace.build();
  if (!how.keep.empty()) keep_sides(suite, workspace, how.keep);
  artifact.warnings = workspace.warnings();
  artifact.method = workspace.method();
  provenance.base.interpreter = interpreters_of(suite, workspace.folders(), Side::kBase);
  provenance.head.interpreter = interpreters_of(suite, workspace.folders(), Side::kHead);

  Ledger ledger([&] {
    if (!how.draft.empty() && !is_stream(how.draft))
      write_file(how.draft, write_artifact(artifact));
  });
  std::vector<std::shared_ptr<ObservedSampler>> samplers(suite.scenarios.size());
  OverLayouts layouts(workspace, ledger, artifact.seed);
  std::vector<Task> tasks;
  for (std::size_t i = 0; i < suite.scenarios.size(); ++i) {
    const ScenarioSpec& spec = suite.scenarios[i];
    Scenario& record = artifact.scenarios[i];
    const std::uint64_t seed = record.seed.value_or(artifact.seed);
    const auto make = [&, i, seed] {
      const auto began = Clock::now();
      samplers[i] = std::make_shared<ObservedSampler>(spec, workspace, how.make_sampler, seed);
      record.added = samplers[i]->is_added();
      record.setup_seconds = seconds_since(began);
      return samplers[i];
    };
    const Task plain{&record, seed, spec.budget_stretches, make};
    tasks.push_back(spec.decision.layouts > 1 ? layouts.from_the_start(plain, samplers[i]) : plain);
  }
  const std::vector<Failure> failures = collect(tasks, ledger);
  layouts.take_failures();
  const Analysis plain = analyze(artifact);
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    const auto benchmarks = benchmarks_to_confirm(artifact.scenarios[i], plain.scenarios[i]);
    if (!benchmarks.empty()) layouts.confirm(tasks[i], *samplers[i], benchmarks);
  }
  // The verdicts are in, so a run that is ended from here on has lost nothing.
  artifact.complete = true;
  const Analysis verdicts = analyze(artifact);
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    if (!samplers[i]) continue;
    ledger.save_if_due();
    add_profiles(suite.scenarios[i].explain, verdicts.scenarios[i], samplers[i]->inner(),
                 artifact.scenarios[i], ledger);
  }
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

std::unique_ptr<ProcessSampler> sampler_for_measure(Launcher launcher) {
  const Harness harness = launcher.spec().traits().harness;
  if (harness == Harness::kCommand) return std::make_unique<CommandSampler>(std::move(launcher));
  if (harness == Harness::kWorker) return std::make_unique<WorkerSampler>(std::move(launcher));
  if (harness == Harness::kService) return std::make_unique<ServiceSampler>(std::move(launcher));
  if (harness == Harness::kFiles) return std::make_unique<FileSampler>(std::move(launcher));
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
  artifact.provenance.arguments = how.arguments;
  for (const auto& spec : suite.scenarios) {
    Scenario& record = artifact.scenarios.emplace_back(declare(spec));
    record.cpus = choose_cpus(spec);
    if (spec.measure != Measure::kFiles) note_confinement(spec, record);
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
  artifact.complete |= !was_interrupted;
  add_remarks_on_provenance(artifact);
  return artifact;
}

}  // namespace benchpair
