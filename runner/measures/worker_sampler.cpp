#include "runner/measures/worker_sampler.hpp"

#include <algorithm>
#include <functional>

#include "common/files/sha256.hpp"
#include "common/stats/summary.hpp"
#include "common/support/inert.hpp"
#include "runner/measures/batch_order.hpp"
#include "runner/measures/steady_batches.hpp"

namespace benchpair {
namespace {

constexpr double kSlowCallMs = 50;

using Step = std::function<void(Worker&)>;

/// Has each worker do something: all at once in lockstep, or else one after the other.
void for_each_in_step(std::span<Worker> workers, bool lockstep, const Step& begin,
                      const Step& end) {
  if (lockstep) std::ranges::for_each(workers, begin);
  for (auto& worker : workers) {
    if (!lockstep) begin(worker);
    end(worker);
  }
}

PerSide<Reading> time_each(std::span<Worker> workers, bool lockstep, const Step& begin) {
  PerSide<Reading> milliseconds;
  for_each_in_step(workers, lockstep, begin,
                   [&](Worker& worker) { milliseconds[worker.side()] = worker.end_timing(); });
  return milliseconds;
}

/// A mean counts the rare slow calls, and a collector's work. The other protocols are defined on
/// the median batch.
bool takes_mean(const Scenario& record) {
  return record.decision.protocol() == Protocol::kSequential;
}

PerSide<Readings> time_controls(std::span<Worker> workers, bool lockstep) {
  // The median of many short timings ignores a hiccup, and still moves with a slow spell.
  constexpr int kWarmUps = 2;
  constexpr int kTimings = 15;
  PerSide<Readings> readings;
  for (int i = 0; i < kWarmUps + kTimings; ++i) {
    const PerSide<Reading> milliseconds = time_each(workers, lockstep, &Worker::begin_control);
    if (i < kWarmUps) continue;
    for (const auto& worker : workers)
      readings[worker.side()].push_back(milliseconds[worker.side()].real());
  }
  return readings;
}

}  // namespace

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

std::string WorkerSampler::probe(Side side) {
  Worker worker(launcher_, side, launcher_.supervisor());
  std::string digests;
  for (std::size_t i = 0; i < worker.workloads().size(); ++i)
    digests += worker.digest(i, launcher_.sizes().front());
  worker.finish();
  return digests;
}

void WorkerSampler::start(Scenario& record) {
  for (const Side side : order_of(record, {.first = Side::kHead})) {
    Worker worker(launcher_, side, launcher_.supervisor());
    if (side == Side::kHead) workloads_ = worker.workloads();
    require_workloads(side, worker.workloads(), workloads_);
    if (side == Side::kHead) {
      if (stops_by_part(record)) record.parts = workloads_;
      for (std::size_t i = 0; i < workloads_.size(); ++i) {
        const Metric metric{.name = workloads_[i],
                            .quantity = "time",
                            .unit = "ms",
                            .part = record.parts.empty() ? 0 : i,
                            .benchmark = record.benchmarks.index_of(workloads_[i])};
        for (const Size size : launcher_.sizes())
          cases_.push_back({workloads_[i], size, at_size(metric, size)});
      }
    }
    // A first pass only warms up: compiled code can be ten times as fast as interpreted.
    for (const auto& one : cases_)
      std::ignore = worker.calibrate(index_of(worker.workloads(), one.workload), one.size);
    for (auto& one : cases_) {
      // The slower side decides, or a large regression would make the batches endless.
      const std::size_t workload = index_of(worker.workloads(), one.workload);
      one.repetitions = std::min(one.repetitions, worker.calibrate(workload, one.size));
      one.is_slow |= one.repetitions == 1 && worker.time(workload, one.size, 1) > kSlowCallMs;
    }
    worker.finish();
  }
  for (auto& one : cases_) {
    one.metric.repetitions =
        one.repetitions * (takes_mean(record) ? rounds_for_mean(launcher_.sizes().size()) : 1);
    table_.add(record, one.metric);
  }
  if (launcher_.spec().interleave && !record.added) {
    second_supervisor_.emplace();
    record.method.emplace_back("in consecutive pairs, the two workers took turns, batch by batch");
  }
}

std::vector<std::size_t> WorkerSampler::order_of_batches(const Scenario& record, const Pair& pair,
                                                         std::size_t cases) {
  const std::size_t sizes = launcher_.sizes().size();
  if (takes_mean(record))
    return one_workload_at_a_time(cases, sizes, rounds_for_mean(sizes), launcher_.random());
  if (record.decision.protocol() != Protocol::kBlocks)
    return one_workload_at_a_time(cases, sizes, rounds_for_mean(1), launcher_.random());
  // The pilot and the audit have to do as the pairs that they check.
  const bool is_for_lockstep = pair.lockstep || pair.phase != Phase::kMeasure;
  const std::size_t batches = is_for_lockstep ? 2 * cases - cases / sizes : cases;
  return spread_over_the_process(
      cases, sizes,
      rounds_for_median(Worker::kBatchMs * static_cast<double>(batches), is_for_lockstep),
      launcher_.random());
}

void WorkerSampler::time_across(std::span<Worker> workers, const PerSide<const Case*>& cases,
                                Times& times) {
  const PerSide<Reading> milliseconds = time_each(workers, true, [&](Worker& worker) {
    const Case& own = *cases[worker.side()];
    worker.begin_batch(index_of(worker.workloads(), own.workload), own.size, own.repetitions);
  });
  for (const Side side : kSides) {
    times[side][cases[side]->metric.name].push_back(
        {milliseconds[side].value / static_cast<double>(cases[side]->repetitions),
         milliseconds[side].factor});
  }
}

WorkerSampler::Times WorkerSampler::time_growths(std::span<Worker> workers,
                                                 const std::vector<Case>& cases,
                                                 const std::vector<std::size_t>& order,
                                                 const Times& level) {
  Times across;
  Times mirrored;
  std::vector<std::size_t> turns(cases.size());
  const auto time_both_ways = [&](std::size_t index) {
    time_across(workers, {&cases[index - 1], &cases[index]}, across);
    time_across(workers, {&cases[index], &cases[index - 1]}, mirrored);
  };
  for (const std::size_t index : order) {
    if (index % launcher_.sizes().size() != 0 && turns[index]++ % 2 == 0) time_both_ways(index);
  }
  if (launcher_.spec().decision.protocol() != Protocol::kBlocks) return across;
  std::vector<BatchSeries> all;
  for (std::size_t index = 0; index < cases.size(); ++index) {
    if (turns[index] == 0) continue;
    const std::string& smaller = cases[index - 1].metric.name;
    const std::string& larger = cases[index].metric.name;
    all.push_back({{&across.base[smaller], &across.head[larger]},
                   [&, index] { time_both_ways(index); },
                   usual_ratio({level.base.at(smaller), level.head.at(larger)})});
  }
  outlast_disturbances(all);
  return across;
}

PerSide<Reading> WorkerSampler::run_batch(std::span<Worker> workers, const Case& one) {
  return time_each(workers, one.pair->lockstep, [&](Worker& worker) {
    worker.begin_batch(index_of(worker.workloads(), one.workload), one.size, one.repetitions);
  });
}

void WorkerSampler::time_batch(std::span<Worker> workers, const Case& one, Times& times) {
  const PerSide<Reading> milliseconds = run_batch(workers, one);
  for (const auto& worker : workers) {
    const Side side = worker.side();
    times[side][one.metric.name].push_back(
        {milliseconds[side].value / static_cast<double>(one.repetitions),
         milliseconds[side].factor});
    Sample& sample = sample_in(*one.pair, side);
    sample.escaped = worker.latest().escaped;
    span_at(sample, one.span) += span_of(worker.latest().turns, milliseconds[side].real());
  }
}

void WorkerSampler::take_digests(std::span<Worker> workers, const Case& one,
                                 PerSide<Variables>& digests) {
  // A side that idled meanwhile would have its collector take the program for a slower one.
  for_each_in_step(
      workers, one.pair->lockstep,
      [&](Worker& worker) {
        worker.begin_digest(index_of(worker.workloads(), one.workload), one.size);
      },
      [&](Worker& worker) { digests[worker.side()][one.metric.name] = worker.end_digest(); });
}

void WorkerSampler::warm_up(std::span<Worker> workers, const std::vector<Case>& cases) {
  PerSide<Readings> round_ms;
  // In rounds, since one workload can make a compiler begin again with another.
  for (std::size_t round = 0; round < (has_run_ ? warm_ups_ : kRoundsToWatch); ++round) {
    for (const auto& worker : workers) round_ms[worker.side()].push_back(0);
    for (const auto& one : cases) {
      if (one.is_slow && round > 0) continue;
      const PerSide<Reading> milliseconds = run_batch(workers, one);
      for (const auto& worker : workers)
        round_ms[worker.side()].back() += milliseconds[worker.side()].real();
    }
  }
  if (has_run_) return;
  for (const auto& worker : workers)
    warm_ups_ = std::max(warm_ups_, rounds_to_warm_up(round_ms[worker.side()]));
}

void WorkerSampler::repeat_disturbed(std::span<Worker> workers, const std::vector<Case>& cases,
                                     Times& times) {
  std::vector<BatchSeries> all;
  for (const auto& one : cases) {
    all.push_back({{&times.base[one.metric.name], &times.head[one.metric.name]},
                   [&] { time_batch(workers, one, times); }});
  }
  outlast_disturbances(all);
}

void WorkerSampler::run_together(Scenario& record, std::span<Worker> workers,
                                 const std::vector<Case>& cases, PerSide<Variables>& digests) {
  Pair& any_pair = *cases.front().pair;
  for (auto& worker : workers) require_workloads(worker.side(), worker.workloads(), workloads_);
  for (const auto& one : cases) take_digests(workers, one, digests);
  // Only `blocks` looks at drift, and there every workload is in one pair.
  const bool is_blocks = record.decision.protocol() == Protocol::kBlocks;
  const auto before = is_blocks ? time_controls(workers, any_pair.lockstep) : PerSide<Readings>{};
  warm_up(workers, cases);
  Times times;
  Times across;
  const bool goes_across = any_pair.lockstep && any_pair.phase == Phase::kMeasure &&
                           record.decision.protocol() != Protocol::kTrials;
  const std::vector<std::size_t> order = order_of_batches(record, any_pair, cases.size());
  for (const std::size_t index : order) time_batch(workers, cases[index], times);
  if (any_pair.lockstep && is_blocks) repeat_disturbed(workers, cases, times);
  if (goes_across) across = time_growths(workers, cases, order, times);
  const auto after = is_blocks ? time_controls(workers, any_pair.lockstep) : PerSide<Readings>{};
  for (auto& worker : workers) {
    const Side side = worker.side();
    worker.finish();
    sample_in(any_pair, side).control_before = before[side];
    sample_in(any_pair, side).control_after = after[side];
    for (const auto& one : cases) {
      Sample& sample = sample_in(*one.pair, side);
      const auto put = [&](Sample& into, const std::vector<Reading>& batches) {
        table_.put(record, into, one.metric,
                   takes_mean(record) ? std::vector{mean_of(batches)} : batches);
      };
      put(sample, times[side][one.metric.name]);
      if (auto& crossed = one.pair->across[side]; across[side].contains(one.metric.name))
        put(crossed ? *crossed : crossed.emplace(), across[side][one.metric.name]);
      sample.checksum = sha256(sample.checksum + digests[side][one.metric.name]);
    }
  }
}

std::optional<Rehearsal> WorkerSampler::rehearse(const Metric& metric, Side side) {
  constexpr std::uint64_t kWarmBatches = 6;
  constexpr std::uint64_t kBatches = 20;
  const Case& one =
      *std::ranges::find(cases_, metric.name, [](const Case& each) { return each.metric.name; });
  Worker worker(launcher_, side, launcher_.supervisor());
  const std::size_t workload = index_of(worker.workloads(), one.workload);
  // One call that fills many batches is slow enough without being repeated.
  const std::uint64_t warm_calls = one.repetitions > 1 ? kWarmBatches * one.repetitions : 1;
  std::ignore = worker.time(workload, one.size, warm_calls);
  const Rehearsal planned{one.repetitions > 1 ? kBatches * one.repetitions : 3, Clock::now()};
  std::ignore = worker.time(workload, one.size, planned.calls);
  Rehearsal done{planned.calls, planned.began, Clock::now()};
  worker.finish();
  return done;
}

Exercise WorkerSampler::exercise(const Metric& metric, Side side, Workout workout) {
  constexpr int kWarmBatches = 4;
  const Case& one =
      *std::ranges::find(cases_, metric.name, [](const Case& each) { return each.metric.name; });
  Worker worker(launcher_, side, launcher_.supervisor());
  const std::size_t workload = index_of(worker.workloads(), one.workload);
  const std::uint64_t batch = std::min(one.repetitions, workout.most_calls / 2);
  for (int i = 0; i < (batch > 1 ? kWarmBatches : 1); ++i)
    std::ignore = worker.time(workload, one.size, batch);
  const std::uint64_t calls = batch * (workout.is_longer ? 2 : 1);
  worker.begin_batch(workload, one.size, calls);
  const double ms = worker.end_timing().value;
  worker.finish();
  return {.readings = {{ms, static_cast<double>(calls)}}};
}

void WorkerSampler::sample(Scenario& record, Batch batch) {
  launcher_.begin_pair();
  const std::size_t sizes = launcher_.sizes().size();
  std::vector<Case> cases;
  std::vector<Slot> slots = slots_of(record, batch, workloads_.size());
  launcher_.random().shuffle(slots);
  for (const auto& [workload, pair, place] : slots) {
    for (std::size_t point = 0; point < sizes; ++point) {
      Case& one = cases.emplace_back(cases_[workload * sizes + point]);
      one.pair = pair;
      one.span = place * sizes + point;
    }
  }
  PerSide<Variables> digests;
  const Pair& pair = *batch.front();
  const std::vector<Side> order = order_of(record, pair);
  std::vector<Worker> workers;
  if (pair.lockstep) {
    workers = Worker::in_lockstep(launcher_, order, launcher_.lockstep_conditions(record, pair));
    run_together(record, workers, cases, digests);
  } else if (second_supervisor_) {
    workers.emplace_back(launcher_, order[0], launcher_.supervisor());
    workers.emplace_back(launcher_, order[1], *second_supervisor_);
    run_together(record, workers, cases, digests);
  } else {
    for (const Side side : order) {
      Worker worker(launcher_, side, launcher_.supervisor());
      run_together(record, {&worker, 1}, cases, digests);
    }
  }
  has_run_ = true;
  for (const auto& [name, digest] : digests.base) {
    if (digest == digests.head[name]) continue;
    throw RunError(
        "the sides computed different results for {}: the digest is {} on the base, {} on the head",
        quote(name), quote(digest), quote(digests.head[name]));
  }
}

}  // namespace benchpair
