#include "runner/compare/observed_sampler.hpp"

namespace benchpair {

ObservedSampler::ObservedSampler(const ScenarioSpec& spec, Workspace& workspace,
                                 const MakeSampler& make_sampler, std::uint64_t seed)
    : spec_(spec), workspace_(workspace), make_sampler_(make_sampler), seed_(seed) {
  make_inner();
}

void ObservedSampler::make_inner() {
  inner_ = make_sampler_(Launcher(spec_, workspace_.folders(), measuring_supervisor(), seed_));
}

std::optional<Sighting> ObservedSampler::start_traced(Scenario& record) {
  const TemporaryFolder folder;
  const PerSide<fs::path> logs{folder.path() / "base", folder.path() / "head"};
  const Scenario untouched = record;
  Sighting sighting = check_.begin_sighting();
  Observation observation;
  try {
    observation = inner_->launcher().observe({.file_logs = logs}, [&] { inner_->start(record); });
  } catch (const SideFailure&) {
    // A debugger will not run under a tracer. Any other failure comes again.
    record = untouched;
    make_inner();
    inner_->start(record);
    return std::nullopt;
  }

  for (const Side side : kSides) {
    auto log = process::read_file_log(logs[side]);
    if (!log || observation.saw_failure) return std::nullopt;
    sighting.logs[side] = std::move(*log);
  }
  return sighting;
}

void ObservedSampler::start(Scenario& record) {
  if (is_checked(record) && spec_.measure != Measure::kFiles) {
    std::ignore = workspace_.watch_on_checkout().take_opened();
    const std::optional<Sighting> sighting = start_traced(record);
    check_.weigh(sighting ? &*sighting : nullptr, record);
  } else {
    inner_->start(record);
    if (is_checked(record)) check_.weigh_builds(record);
  }
  inner_->calibrate(record);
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
    auto log = process::read_file_log(logs[side]);
    if (!log) throw RunError("the command could not be traced here");
    used[side] = std::move(log->used);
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
  if (is_checked(record) && spec_.measure != Measure::kFiles) check_.look_again(record);
  for (Pair* pair : batch) {
    if (pair->phase != Phase::kSpot) begun_.insert(pair->part);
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
