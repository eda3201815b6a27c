#include "runner/compare/observed_sampler.hpp"

#include <algorithm>

#include "common/support/inert.hpp"

namespace benchpair {
namespace {

constexpr const char* kWayOut = "check-sides = false (--no-check-sides) turns this check off";

bool names_head(const ScenarioSpec& spec) {
  std::string all = spec.commands.base + spec.service + spec.input + join(spec.prepare, " ");
  for (const auto& [name, value] : spec.environment) all += value;
  return contains(all, "{head}");
}

}  // namespace

ObservedSampler::ObservedSampler(const ScenarioSpec& spec, Workspace& workspace,
                                 const MakeSampler& make_sampler, std::uint64_t seed)
    : spec_(spec), workspace_(workspace), make_sampler_(make_sampler), seed_(seed) {
  make_inner();
}

void ObservedSampler::make_inner() {
  inner_ = make_sampler_(Launcher(spec_, workspace_.folders(), measuring_supervisor(), seed_));
}

std::optional<std::string> ObservedSampler::probe(const Folders& folders) const {
  try {
    return make_sampler_(Launcher(spec_, folders, measuring_supervisor(), seed_))
        ->probe(Side::kBase);
  } catch (const SideFailure&) {
    return std::nullopt;
  }
}

bool ObservedSampler::base_can_run() const {
  return probe(workspace_.folders()).has_value();
}

void ObservedSampler::require_base_source() const {
  const auto bare = probe(workspace_.without_base_source());
  if (!bare) return;
  // Where other exit codes count as success, "file not found" may well be one of them.
  if (spec_.exit_codes != std::vector{0} && bare != probe(workspace_.folders())) return;
  throw RunError(
      "the base's command also succeeds in a folder without the base's files, so it does not run "
      "the base's code, and both sides would be the same. "
      "Reach the code by a relative path or {{dir}}, and keep it out of `fixtures` and `share`; {}",
      kWayOut);
}

std::optional<Sighting> ObservedSampler::start_traced(Scenario& record) {
  const TemporaryFolder folder;
  const PerSide<fs::path> logs{folder.path() / "base", folder.path() / "head"};
  const Scenario untouched = record;
  Observation observation;
  try {
    observation = inner_->launcher().observe({.file_logs = logs}, [&] { inner_->start(record); });
  } catch (const SideFailure&) {
    // A debugger or a leak checker will not run under a tracer. Any other failure comes again.
    record = untouched;
    make_inner();
    inner_->start(record);
    return std::nullopt;
  }

  Sighting sighting{.names_head = names_head(spec_),
                    .prepares = !spec_.prepare.empty(),
                    .variables = spec_.environment};
  sighting.variables.insert(inherited_environment().begin(), inherited_environment().end());
  for (const Side side : kSides) {
    auto used = process::read_file_log(logs[side]);
    if (!used || observation.saw_failure) return std::nullopt;
    sighting.used[side] = std::move(*used);
  }
  return sighting;
}

void ObservedSampler::start(Scenario& record) {
  start_checked(record);
  inner_->calibrate(record);
}

void ObservedSampler::start_checked(Scenario& record) {
  // Files are found inside each side, and nothing runs.
  if (spec_.measure == Measure::kFiles) workspace_.trust_builds();
  const bool checks =
      workspace_.checks_sides() && !record.added && spec_.measure != Measure::kFiles;
  if (!checks) inner_->start(record);
  const auto sighting = checks ? start_traced(record) : std::nullopt;
  if (!checks) return;

  const SideFacts& facts = workspace_.facts();
  if (const std::string finding = sighting ? find_same_code(facts, *sighting) : "";
      !finding.empty()) {
    workspace_.distrust_builds();
    throw RunError("both sides would run the same code: {}; {}", one_line(finding, finding.size()),
                   kWayOut);
  }
  // It may reach its files in a way that a trace does not show, so a run without them decides.
  if (!sighting || !uses_own_files(facts, sighting->used.base)) require_base_source();
  workspace_.trust_builds();
  if (!sighting) {
    record.notes.emplace_back(
        "the check that each side uses its own files was skipped, because the command could not be "
        "traced here");
  } else if (const auto program = ignored_program(facts, sighting->used.base)) {
    record.notes.push_back(
        fmt::format("the base ran {} from your checkout, where git ignores it; if it is built from "
                    "the code, both sides ran the same build",
                    quote(program->string())));
  }
}

PerSide<process::UsedFiles> ObservedSampler::trace(Scenario& record,
                                                   const std::vector<std::size_t>& parts) {
  const TemporaryFolder folder;
  std::deque<Pair> pairs;
  std::vector<Pair*> batch;
  for (const std::size_t part : parts)
    batch.push_back(&pairs.emplace_back(Pair{.phase = Phase::kWarmUp, .part = part}));
  const std::size_t step = shares_processes() ? batch.size() : 1;
  const PerSide<fs::path> logs{folder.path() / "base", folder.path() / "head"};
  inner_->launcher().observe({.file_logs = logs}, [&] {
    for (std::size_t start = 0; start < batch.size(); start += step)
      inner_->sample(record, std::span(batch).subspan(start, step));
  });

  PerSide<process::UsedFiles> used;
  for (const Side side : kSides) {
    auto files = process::read_file_log(logs[side]);
    if (!files) throw RunError("the command could not be traced here");
    used[side] = std::move(*files);
  }
  return used;
}

void ObservedSampler::sample(Scenario& record, Batch batch) {
  // A command's threads are counted in untimed runs, and any other's in its first pair.
  const bool counts_threads = !begun_.contains(batch.front()->part) &&
                              spec_.traits().harness != Harness::kCommand &&
                              !inner_->knows_its_threads();
  const Observation observation = inner_->launcher().observe(
      {.counts_threads = counts_threads}, [&] { inner_->sample(record, batch); });
  for (Pair* pair : batch) {
    begun_.insert(pair->part);
    const bool is_on_one_cpu =
        record.cpus.size() == 1 && (spec_.traits().harness != Harness::kCommand || pair->part == 0);
    for (const Side side : kSides) {
      auto& sample = pair->samples[side];
      const Usage& usage = observation.usage[side];
      if (sample && counts_threads) sample->threads = usage.threads();
      if (sample && !is_on_one_cpu && usage.wall_ms > 0)
        sample->cpus_used = usage.cpu_ms / usage.wall_ms;
    }
  }
}

}  // namespace benchpair
