#include "runner/compare/compare.hpp"

#include <algorithm>
#include <random>

#include "common/analysis/analyze.hpp"
#include "common/analysis/layouts.hpp"
#include "common/artifact/serialize.hpp"
#include "common/files/sha256.hpp"
#include "common/suite/keys.hpp"
#include "common/support/log.hpp"
#include "runner/compare/delivery.hpp"
#include "runner/compare/keep.hpp"
#include "runner/compare/one_text.hpp"
#include "runner/compare/over_layouts.hpp"
#include "runner/compare/provenance.hpp"
#include "runner/compare/secrets.hpp"
#include "runner/explain/explain.hpp"
#include "runner/frameworks/framework_sampler.hpp"
#include "runner/heap/stages.hpp"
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
          .report_only = spec.report_only,
          .slice = spec.slice};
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

/// What the stages of one run have in common, and none of them changes.
struct Commission {
  const Suite& suite;
  const Sources& sources;
  const Comparing& how;
};

std::vector<ScenarioText> build_sides(const Commission& run, Workspace& workspace,
                                      Artifact& artifact) {
  Provenance& provenance = artifact.provenance;
  provenance.base = workspace.provenance(Side::kBase);
  provenance.head = workspace.provenance(Side::kHead);
  workspace.await_observation();
  std::vector<ScenarioText> texts;
  workspace.start_over_if_astray([&] {
    texts =
        build_with_one_text(run.suite, run.sources, workspace, run.how.make_sampler, artifact.seed);
  });
  if (!run.how.keep.empty()) keep_sides(run.suite, workspace, run.how.keep);
  artifact.warnings = workspace.warnings();
  artifact.method = workspace.method();
  provenance.base.interpreter = interpreters_of(run.suite, workspace.folders(), Side::kBase);
  provenance.head.interpreter = interpreters_of(run.suite, workspace.folders(), Side::kHead);
  for (std::size_t i = 0; i < texts.size(); ++i) texts[i].declare(artifact.scenarios[i]);
  return texts;
}

/// A scenario after its plain build has been sampled.
struct Sampled {
  Task task;
  /// None if it failed before it had one.
  std::shared_ptr<ObservedSampler> sampler;
  Failure failure = Failure::kNone;
};

std::deque<Sampled> sample_scenarios(const Commission& run, std::vector<ScenarioText> texts,
                                     Workspace& workspace, OverLayouts& layouts, Ledger& ledger,
                                     Artifact& artifact) {
  std::deque<Sampled> all;
  std::vector<Task> tasks;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    const ScenarioSpec& spec = run.suite.scenarios[i];
    Scenario& record = artifact.scenarios[i];
    Sampled& own = all.emplace_back();
    const std::uint64_t seed = record.seed.value_or(artifact.seed);
    const auto make = [&, seed, may_be_new = texts[i].is_new || workspace.base_lacks(spec.name)] {
      const auto began = Clock::now();
      own.sampler = std::make_shared<ObservedSampler>(spec, workspace, run.how.make_sampler, seed);
      record.added = may_be_new && !own.sampler->base_can_run();
      record.setup_seconds = seconds_since(began);
      return own.sampler;
    };
    own.task = {&record, seed, spec.budget_stretches, make};
    tasks.push_back(spec.decision.layouts > 1 ? layouts.from_the_start(own.task, own.sampler)
                                              : own.task);
  }
  const std::vector<Failure> failures = collect(tasks, ledger);
  layouts.take_failures();
  for (std::size_t i = 0; i < texts.size(); ++i) {
    all[i].failure = failures[i];
    texts[i].mark_untouched(artifact.scenarios[i]);
    if (all[i].sampler) count_heap(all[i].sampler->inner(), artifact.scenarios[i], ledger);
  }
  ledger.save();
  return all;
}

void confirm_regressions(const std::deque<Sampled>& all, OverLayouts& layouts,
                         const Artifact& artifact) {
  const Evidence plain = examine(artifact);
  for (std::size_t i = 0; i < all.size(); ++i) {
    const auto regressed = parts_to_confirm(artifact.scenarios[i], plain.scenarios[i]);
    std::vector<std::size_t> parts;
    std::ranges::set_union(regressed, parts_to_recheck(artifact.scenarios[i], plain.scenarios[i]),
                           std::back_inserter(parts));
    if (!parts.empty() && all[i].sampler)
      layouts.confirm(all[i].task, *all[i].sampler, parts, !regressed.empty());
  }
}

void explain_slowdowns(const Commission& run, const std::deque<Sampled>& all, Ledger& ledger,
                       Artifact& artifact) {
  const Analysis verdicts = analyze(artifact);
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (!all[i].sampler) continue;
    ledger.save_if_cheap();
    for (const auto explain : {add_profiles, explain_heap})
      explain(run.suite.scenarios[i].explain, verdicts.scenarios[i], all[i].sampler->inner(),
              artifact.scenarios[i], ledger);
  }
}

void hint_at_a_missing_build(const Commission& run, const std::deque<Sampled>& all) {
  if (run.sources.base && run.suite.build.empty() && run.suite.install.empty() &&
      std::ranges::count(all, Failure::kSideAtOnce, &Sampled::failure) > 0) {
    log::info(
        "hint: each side runs in a fresh copy, without the files that git ignores. If the command "
        "needs a build or installed packages, add --build 'CMD', or `build` to the suite");
  }
}

/// Each stage hands its result to the next, and adds what it observed to the artifact.
void run_stages(const Commission& run, Artifact& artifact) {
  const TemporaryFolder scratch;
  Workspace workspace(run.suite, run.sources, scratch.path());
  Ledger ledger([&] {
    if (!run.how.draft.empty() && !is_stream(run.how.draft)) save_artifact(artifact, run.how.draft);
  });
  OverLayouts layouts(workspace, ledger, artifact.seed);

  std::vector<ScenarioText> texts = build_sides(run, workspace, artifact);
  const std::deque<Sampled> sampled =
      sample_scenarios(run, std::move(texts), workspace, layouts, ledger, artifact);
  confirm_regressions(sampled, layouts, artifact);
  // The verdicts are in, so a run that is ended from here on has lost nothing.
  artifact.complete = true;
  ledger.save();
  explain_slowdowns(run, sampled, ledger, artifact);
  hint_at_a_missing_build(run, sampled);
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
  artifact.provenance.hidden = known_secrets().names_in(how.arguments);
  for (const auto& spec : suite.scenarios) {
    Scenario& record = artifact.scenarios.emplace_back(declare(spec));
    record.settings = sampling_settings(suite, spec);
    record.cpus = choose_cpus(spec);
    if (spec.measure != Measure::kFiles) note_confinement(spec, record);
    if (spec.seed != suite.seed) record.seed = spec.seed;
  }
  bool was_interrupted = false;
  try {
    run_stages({suite, sources, how}, artifact);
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
  // There were fewer benchmarks than shards.
  std::erase_if(artifact.scenarios, [&](const Scenario& scenario) {
    return scenario.slice.index > 1 && scenario.parts.empty() && scenario.benchmarks.empty() &&
           scenario.failure.empty();
  });
  add_remarks_on_provenance(artifact);
  return artifact;
}

}  // namespace benchpair
