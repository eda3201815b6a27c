#include "runner/frameworks/framework_sampler.hpp"

#include <algorithm>
#include <cmath>

#include "common/support/inert.hpp"
#include "runner/measures/session.hpp"
#include "runner/process/affinity.hpp"

namespace benchpair {
namespace {

using frameworks::Yield;

const Dose kOnce{.iterations = 1, .reading_ms = 1};
/// In the usual turns, code that a runtime's threads still compile takes up to 4 times as long.
constexpr double kTurnWithJitMs = 6;
/// On all CPUs, each turn has to look at every thread.
constexpr double kTurnOnAllCpusMs = 0.8;
constexpr double kTurnForEachCpuMs = 0.1;

/// Notes it in the record, if so.
bool is_excluded(Scenario& record, const std::string& benchmark) {
  const bool is_skipped = rule_for(record.decision, benchmark).treatment == Treatment::kSkip;
  if (is_skipped) record.benchmarks.named(valid_utf8(benchmark)).presence = Presence::kExcluded;
  return is_skipped;
}

void note_caveats(Scenario& record, const formats::Results& results) {
  constexpr std::size_t kMostNotes = 20;
  const std::string& note = results.unfit_values();
  if (!note.empty() && record.notes.size() < kMostNotes &&
      std::ranges::count(record.notes, note) == 0)
    record.notes.push_back(note);
}

/// About how many calls a reading stands for, where the harness does not say: those that fit in its
/// share of half the run.
double likely_calls(const formats::Observed& observed, std::size_t benchmarks,
                    const process::Exit& exit) {
  if (observed.metric.quantity != "time" || !(observed.mean() > 0)) return 0;
  const double call_ms = observed.metric.unit == "ms" ? observed.mean() : 1e3 / observed.mean();
  return process::milliseconds(exit.ended - exit.started) / 2 / static_cast<double>(benchmarks) /
         call_ms;
}

}  // namespace

std::string FrameworkSampler::probe(Side side) {
  rig_.list(side);
  return rig_.run_alone(side, {{rig_.benchmarks(side).front(), kOnce}}).results.format();
}

formats::Catalog FrameworkSampler::survey(Side side) {
  rig_.list(side);
  if (framework_.lists_by_running) return rig_.catalog(side);
  formats::Catalog catalog;
  for (const auto& name : rig_.benchmarks(side)) {
    if (rule_for(launcher_.spec().decision, name).treatment == Treatment::kSkip &&
        !framework_.is_unknown)
      continue;
    if (rig_.errs(side, name)) {
      catalog.skipped.insert(name);
      continue;
    }
    formats::Catalog found = formats::catalog_of(rig_.run_alone(side, {{name, kOnce}}).results);
    catalog.benchmarks.merge(found.benchmarks);
    catalog.skipped.merge(found.skipped);
  }
  return catalog;
}

void FrameworkSampler::start(Scenario& record) {
  for (const Side side : order_of(record, {.first = Side::kHead})) rig_.list(side);
  rig_.skip_common_errors(order_of(record, {}));
  const Side base = record.added ? Side::kHead : Side::kBase;
  formats::list_unmatched({rig_.catalog(base), rig_.catalog(Side::kHead)}, record);
  for (const Side side : {base, Side::kHead}) {
    for (const auto& name : rig_.benchmarks(side)) {
      // What one side lacks would be work that only the other does.
      if (rig_.find(base, name) == nullptr || rig_.find(Side::kHead, name) == nullptr ||
          (!framework_.is_unknown && is_excluded(record, name)))
        rig_.leave_out(name);
    }
  }
  for (const auto& name : rig_.benchmarks(Side::kHead)) {
    if (!rig_.is_left_out(name)) benchmarks_.push_back({{name}});
  }
  if (benchmarks_.empty())
    throw RunError(
        "the sides have no benchmark in common{}",
        std::ranges::count(record.benchmarks, Presence::kExcluded, &Benchmark::presence) > 0
            ? " that `benchmarks` does not skip"
            : "");
}

PerSide<Yield> FrameworkSampler::run(const Scenario& record, const Pair& pair, const Orders& orders,
                                     bool counts_threads) {
  const std::vector<Side> order = order_of(record, pair);
  if (pair.lockstep) {
    process::Conditions conditions = launcher_.lockstep_conditions(record, pair);
    double& turn_ms = conditions.limits.turn_ms;
    if (orders.front().dose.on_all_cpus) {
      conditions.cpus.clear();
      turn_ms = kTurnOnAllCpusMs +
                kTurnForEachCpuMs * static_cast<double>(process::allowed_cpus().size());
    }
    if (framework_.manner.has_jit) turn_ms = std::max(turn_ms, kTurnWithJitMs);
    return rig_.run_in_lockstep(order, orders, conditions);
  }
  PerSide<Yield> yields;
  for (const Side side : order) yields[side] = rig_.run_alone(side, orders, counts_threads);
  if (record.added) yields.base = yields.head;
  return yields;
}

void FrameworkSampler::require_result(Side side, const std::string& benchmark,
                                      const formats::Results& results) const {
  if (results.skipped().contains(benchmark) ||
      !catalog_of(side, benchmark, results).benchmarks.empty())
    return;
  throw SideFailure(
      side, framework_.is_unknown
                ? "printed no benchmark"
                : fmt::format("benchmark {} was listed, but gave no result", quote(benchmark)));
}

formats::Catalog FrameworkSampler::catalog_of(Side side, const std::string& benchmark,
                                              const formats::Results& results) const {
  formats::Catalog catalog = formats::catalog_of(results);
  std::erase_if(catalog.benchmarks, [&](const auto& entry) {
    return !rig_.is_result_of(side, benchmark, entry.first);
  });
  return catalog;
}

void FrameworkSampler::get_to_know(Scenario& record, const Slot& slot,
                                   const PerSide<Yield>& yields) {
  Common& benchmark = benchmarks_[slot.benchmark];
  const auto& [name, dose] = benchmark.order;
  auto& metrics = benchmark.metrics.emplace();
  for (const auto& head : yields.head.results.series()) {
    const formats::Observed* base = yields.base.results.find(head.metric.name);
    if (base == nullptr || !rig_.is_result_of(Side::kHead, name, head.benchmark)) continue;
    if (framework_.is_unknown && is_excluded(record, head.benchmark)) continue;
    if (base->metric.unit != head.metric.unit) {
      formats::list_incomparable(base->metric, record);
      continue;
    }
    Metric& metric = metrics.emplace_back(head.metric);
    metric.part = slot.pair->part;
    metric.benchmark = record.benchmarks.index_of(valid_utf8(head.benchmark));
    metric.clock = rig_.driver(Side::kHead).clock_of(metric).value_or(likely_clock(metric));
    if (dose.on_all_cpus) metric.cpus = process::allowed_cpus().size();
    if (const std::string lack = formats::lacking_direction(record, metric); !lack.empty())
      throw RunError("{}", lack);
    const double calls =
        framework_.is_unknown
            ? likely_calls(head, yields.head.results.series().size(), yields.head.exit)
            : std::min(base->calls, head.calls);
    if (calls >= 1) metric.repetitions = static_cast<std::uint64_t>(std::min(calls, 1e15));
    // One that has had a spot check is known, with the calls and CPUs of that.
    Metric& known = record.metrics[table_.add(record, metric)];
    known.repetitions = metric.repetitions;
    known.cpus = metric.cpus;
    if (&head == rig_.speed_of(Side::kHead, name, yields.head.results))
      record.benchmarks.named(valid_utf8(head.benchmark)).calibration = benchmark.calibration;
  }
  for (const Side side : order_of(record, *slot.pair)) {
    require_result(side, name, yields[side].results);
    note_caveats(record, yields[side].results);
  }
  if (!shares_processes() && !record.added)
    formats::list_unmatched({catalog_of(Side::kBase, name, yields.base.results),
                             catalog_of(Side::kHead, name, yields.head.results)},
                            record);
}

double FrameworkSampler::factor_of(const Slot& slot, Side side, const Metric& metric,
                                   const formats::Observed& observed, const process::Turns& turns,
                                   const process::Exit& exit) {
  const Pair& pair = *slot.pair;
  const auto clock = rig_.driver(side).clock_of(metric);
  // Its share of a process of its own does not move with the machine's speed, as its mean does.
  // A parallel one may first search for its count, which takes any share.
  if (!clock && observed.calls > 0 && !shares_processes() && !framework_.is_unknown &&
      !benchmarks_[slot.benchmark].order.dose.is_parallel)
    return clock_.factor_of_total(pair, side, metric, observed.mean(), exit, observed.calls);
  if (!clock) return clock_.factor_of_mean(pair, side, metric, observed.mean(), turns);
  if (clock != MetricClock::kStopwatch) return 1;
  return metric.kind() == MetricKind::kTime ? turns.share() : 1 / turns.share();
}

void FrameworkSampler::take_in(Scenario& record, const Slot& slot, Side side, const Yield& yield) {
  const Common& benchmark = benchmarks_[slot.benchmark];
  const auto own = yield.turns.find(benchmark.order.benchmark);
  const process::Turns& turns = own != yield.turns.end() ? own->second : yield.exit.turns;
  Sample& sample = sample_in(*slot.pair, side);
  sample.escaped |= yield.exit.escaped;
  double timed_ms = 0;
  for (const Metric& metric : benchmark.metrics.value_or(std::vector<Metric>{})) {
    const formats::Observed* observed = yield.results.find(metric.name);
    if (observed == nullptr || observed->metric.unit != metric.unit) continue;
    // Repetitions inside one process are one observation. Their median would pick those that no
    // turn cut into.
    const Reading reading{observed->mean(),
                          factor_of(slot, side, metric, *observed, turns, yield.exit)};
    if (metric.quantity == "time" && metric.unit == "ms")
      timed_ms += reading.real() * observed->calls;
    table_.put(record, sample, metric, {reading});
  }
  // An unknown harness may report something only now and then.
  for (const auto& observed : yield.results.series()) {
    if (framework_.is_unknown && !record.benchmarks.has(valid_utf8(observed.benchmark)))
      formats::list_incomparable(observed.metric, record);
  }
  if (benchmark.order.dose.runs_in_parallel()) {
    Usage usage;
    usage.add(yield.exit);
    sample.threads = usage.threads();
    sample.cpus_used = usage.cpu_ms / (slot.pair->lockstep ? turns.own_ms : usage.wall_ms);
  }
  if (!slot.pair->lockstep) return;
  // One that runs for a time waits and warms up at its own pace, so the whole process is its
  // measure.
  const bool is_known =
      timed_ms > 0 && !framework_.is_unknown &&
      (rig_.find(side, benchmark.order.benchmark)->takes_count || timed_ms < kShortestLockstepMs);
  span_at(sample, slot.place) = span_of(turns, is_known ? timed_ms : turns.own_ms);
}

void FrameworkSampler::sample(Scenario& record, Batch batch) {
  launcher_.begin_pair();
  std::vector<Slot> slots = slots_of(record, batch, benchmarks_.size());
  const bool is_first = !benchmarks_[slots.front().benchmark].metrics;
  if (!is_first) launcher_.random().shuffle(slots);
  Orders all;
  std::map<std::string, const Slot*> by_name;
  for (const auto& slot : slots)
    by_name[all.emplace_back(benchmarks_[slot.benchmark].order).benchmark] = &slot;
  for (const auto& orders : rig_.by_process(all)) {
    const Slot& any = *by_name[orders.front().benchmark];
    const PerSide<Yield> yields =
        run(record, *any.pair, orders, is_first && orders.front().dose.runs_in_parallel());
    for (const auto& order : orders) {
      const Slot& slot = *by_name[order.benchmark];
      if (is_first) get_to_know(record, slot, yields);
      for (const Side side : order_of(record, *slot.pair))
        take_in(record, slot, side, yields[side]);
    }
  }
}

}  // namespace benchpair
