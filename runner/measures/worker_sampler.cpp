#include "runner/measures/worker_sampler.hpp"

#include <algorithm>

#include "common/files/sha256.hpp"
#include "common/support/inert.hpp"

namespace benchpair {

void require_workloads(Side side, Strings found, Strings expected) {
  if (found.empty()) throw SideFailure(side, "worker has no workload");
  std::ranges::sort(found);
  std::ranges::sort(expected);
  if (const auto twice = std::ranges::adjacent_find(found); twice != found.end())
    throw SideFailure(side, "worker has two workloads called " + quote(*twice));
  if (found != expected) {
    throw SideFailure(side,
                      fmt::format("worker has the workloads [{}], but its peer has [{}]; list the "
                                  "worker's files in `fixtures`, so that both sides run one copy",
                                  join(found, ", "), join(expected, ", ")));
  }
}

std::size_t index_of(std::span<const std::string> workloads, const std::string& name) {
  return static_cast<std::size_t>(std::ranges::find(workloads, name) - workloads.begin());
}

std::string WorkerSampler::probe_base() {
  Worker worker(launcher_, Side::kBase, launcher_.supervisor());
  std::string digests;
  for (std::size_t i = 0; i < worker.workloads().size(); ++i)
    digests += worker.digest(i, launcher_.sizes().front());
  worker.finish();
  return digests;
}

void WorkerSampler::start(Scenario& record) {
  for (const Side side : order_of(record, {.first = Side::kHead})) {
    Worker worker(launcher_, side, launcher_.supervisor());
    if (side == Side::kHead) {
      workloads_ = worker.workloads();
      for (const auto& name : workloads_) {
        for (const Size size : launcher_.sizes())
          cases_.push_back(
              {name, size, at_size({.name = name, .quantity = "time", .unit = "ms"}, size)});
      }
    }
    require_workloads(side, worker.workloads(), workloads_);
    // A first pass only warms up: compiled code can be ten times as fast as interpreted.
    for (const auto& [name, size, metric] : cases_)
      std::ignore = worker.calibrate(index_of(worker.workloads(), name), size);
    for (auto& [name, size, metric] : cases_) {
      // The slower side decides, or a large regression would make the batches endless.
      const auto fitting = worker.calibrate(index_of(worker.workloads(), name), size);
      metric.repetitions = std::min(fitting, metric.repetitions.value_or(fitting));
    }
    worker.finish();
  }
  for (const auto& one : cases_) table_.add(record, one.metric);
  if (launcher_.spec().interleave && !record.added) {
    second_supervisor_.emplace();
    record.notes.emplace_back("the two workers of each pair took turns, batch by batch");
  }
}

void WorkerSampler::run_together(Scenario& record, Pair& pair, std::span<const Side> sides,
                                 const std::vector<Case>& cases, PerSide<Variables>& digests) {
  constexpr int kWarmUpRounds = 1;
  constexpr int kRounds = 5;
  PerSide<std::optional<Worker>> workers;
  for (const Side side : sides) {
    Worker& worker = workers[side].emplace(
        launcher_, side, side == sides.front() ? launcher_.supervisor() : *second_supervisor_);
    require_workloads(side, worker.workloads(), workloads_);
    for (const auto& [name, size, metric] : cases)
      digests[side][metric.name] = worker.digest(index_of(worker.workloads(), name), size);
  }
  PerSide<Sample> samples;
  for (const Side side : sides) samples[side].control_before = workers[side]->control();
  // Each round times one batch of every case. All are then warm before any counts, and a slow
  // spell costs each of them one batch, which its median ignores.
  PerSide<std::map<std::string, Readings>> readings;
  for (int round = 0; round < kWarmUpRounds + kRounds; ++round) {
    for (const auto& [name, size, metric] : cases) {
      for (const Side side : sides) {
        const double milliseconds = workers[side]->time(index_of(workers[side]->workloads(), name),
                                                        size, metric.repetitions.value_or(1));
        if (round >= kWarmUpRounds) readings[side][metric.name].push_back(milliseconds);
      }
    }
  }
  for (const Side side : sides) samples[side].control_after = workers[side]->control();
  for (const Side side : sides) {
    workers[side]->finish();
    Sample& sample = pair.samples[side].emplace(std::move(samples[side]));
    for (const auto& [name, size, metric] : cases)
      table_.put(record, sample, metric, std::move(readings[side][metric.name]));
    for (const auto& [name, digest] : digests[side])
      sample.checksum = sha256(sample.checksum + digest);
  }
}

void WorkerSampler::sample(Scenario& record, Pair& pair) {
  launcher_.begin_pair();
  std::vector<Case> cases = cases_;
  launcher_.random().shuffle(cases);
  PerSide<Variables> digests;
  const std::vector<Side> order = order_of(record, pair);
  if (launcher_.spec().interleave) {
    run_together(record, pair, order, cases, digests);
  } else {
    for (const Side side : order) run_together(record, pair, {&side, 1}, cases, digests);
  }
  for (const auto& [name, digest] : digests.base) {
    if (digest == digests.head[name]) continue;
    throw RunError(
        "the sides computed different results for {}: the digest is {} on the base, {} on the head",
        quote(name), quote(digest), quote(digests.head[name]));
  }
}

}  // namespace benchpair
